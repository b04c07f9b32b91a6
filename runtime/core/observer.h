// Events on the program's threads that a feature may follow. An event that nobody follows costs a
// load and a branch. Handlers must be signal-safe and lock-free, and their thread is locked.
#ifndef PROF_OBSERVER_H
#define PROF_OBSERVER_H

#include <stdbool.h>
#include <stdint.h>

#include "base/atomic.h"

struct frame;
struct job;
struct label;
struct miss;
struct node;
struct parameter;
struct prof_site;
struct run_stats;
struct thread;

// An invocation that has just ended. It still has its parameters and counts.
struct ended_run {
  struct job *job;
  uint64_t handle;
  uint32_t flags;          // a handler may add JOB_KEPT, to see the run again when it is folded
  struct run_stats *stats; // that has counted it; null unless it was a run
  uint64_t end_ns, duration_ns;
  uint64_t bin; // a handler may set it, to tell the bins of a series apart; see suspension.h
};

#define OBSERVER_EVENTS(X)                                                                         \
  /* Before it reads the clock, and before its job or context changes. */                          \
  X(settle, (struct thread * thread))                                                              \
  X(move, (struct thread * thread, uint64_t to_job))                                               \
  /* An invocation has started; its thread is now in it; it has ended; all have seen that. */      \
  X(run_begin, (struct job * job, uint64_t handle))                                                \
  X(run_entered, (struct thread * thread))                                                         \
  X(run_end, (struct thread * thread, const struct ended_run *run))                                \
  X(run_measured, (struct ended_run * run))                                                        \
  X(parameter, (struct thread * thread, const struct parameter *parameter))                        \
  /* A frame has been pushed. `where` is "FILE:LINE" or null, and `team` may be 0. */              \
  X(region_begin, (struct thread * thread, struct frame * frame, const char *where))               \
  X(team_begin, (struct thread * thread, uint64_t team, const struct prof_site *site))             \
  /* From a stand-in, unlocked. `code` goes with the loop's body, and `items` is 0 if unknown. */  \
  X(shared_loop_begin, (uint64_t mark, const void *code, uint64_t items))                          \
  /* For a frame whose span a handler has begun. `now_ns` is 0 if the clock was not read. */       \
  X(span_end, (struct thread * thread, const struct frame *frame, uint64_t now_ns))                \
  /* The token is still the caller's, and then still the call's. */                                \
  X(offload_begin, (struct thread * thread, const struct prof_site *site, const struct node *call, \
                    uint64_t now_ns))                                                              \
  X(offload_end, (struct thread * thread, const struct node *caller, uint64_t now_ns))             \
  /* A miss that is not for a token, unlocked. The first may use general registers only. */        \
  X(quick_miss, (struct miss * miss, bool *is_served))                                             \
  X(slow_miss, (struct miss * miss, bool *is_served))

enum { MOST_OBSERVERS = 7 }; // of one event

// NOLINTBEGIN(bugprone-macro-parentheses)
#define OBSERVER_HANDLER(event, parameters) void(*event) parameters;
#define OBSERVER_HANDLERS(event, parameters) void(*event[MOST_OBSERVERS + 1]) parameters;
// NOLINTEND(bugprone-macro-parentheses)

struct observer {
  OBSERVER_EVENTS(OBSERVER_HANDLER)
};

extern struct observers {
  OBSERVER_EVENTS(OBSERVER_HANDLERS)
} observers __attribute__((visibility("hidden")));

// For good. It may be called again, from any thread or signal handler.
void observer_add(const struct observer *observer);

#define IS_OBSERVED(event) __builtin_expect(LOAD(observers.event[0]) != 0, 0)

#define NOTIFY(event, ...)                                                                         \
  do {                                                                                             \
    if (IS_OBSERVED(event))                                                                        \
      for (int observer = 0; ACQUIRE(observers.event[observer]); observer++)                       \
        LOAD(observers.event[observer])(__VA_ARGS__);                                              \
  } while (0)

#endif
