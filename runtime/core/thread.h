// The runtime's record of a thread, and how the collector reads it from outside.
//
// A thread publishes its place: its token, job and context, and beside them its leaf word. It also
// settles ticks: before it changes whether it works, or for whom, it reads the clock and writes
// down where it was for any tick that is due and not yet billed. Without that, a sampler that only
// gets a core when a worker blocks would see too much waiting.
//
// Records are reused by later threads and never freed. Every function is signal-safe, and none
// waits, except to let another thread finish reading one word of memory that is about to go away.
#ifndef PROF_THREAD_H
#define PROF_THREAD_H

#include "base/quick_clock.h"
#include "base/timeline.h"
#include "core/leaf.h"
#include "core/run_stats.h"
#include "core/wait.h"

struct place {
  struct node *token; // null for a thread that is not there
  job_handle job;
  const struct context *context;
};

// Where a thread was for the ticks up to until_ns. Of those up to lost_ns, nothing is known. Its
// leaf word is left out, as that names the call that it is about to make.
struct settlement {
  struct place place;
  uint64_t lost_ns, until_ns;
  pid_t id;
  struct thread_group *group;
  uint64_t wait_ns; // the start of the wait for another thread that it was in, or 0
};

// Where a thread is now.
struct thread_reading {
  struct place place;
  uint32_t word;
  pid_t id;
  struct thread_group *group;
  uint64_t wait_ns; // likewise. The rest is 0 without it
  pid_t holder;
  bool is_condition;
  pthread_t joined;
};

enum frame_kind {
  FRAME_INVOCATION,
  FRAME_PASSIVE, // a pipeline that started no invocation: a re-entry, or profiling was stopped
  FRAME_REGION,
  FRAME_TASK,
  FRAME_TEAM,
  FRAME_MEMBER,
  FRAME_KINDS
};

// The two words that instrumented code passes to the runtime's slow path; see abi.h.
struct miss {
  struct node *parent;
  union {
    const struct prof_site *site; // in
    const struct prof_leaf *leaf; // in, if there is no parent: the token is to be taken
    struct node *child;           // out
    void *answer;                 // out, for a site that is no token's
  };
};

// An event that a feature times.
struct span {
  void *site; // the feature's; null if there is none
  uint64_t start_ns;
  uint64_t items;         // 0 if unknown
  const struct job *team; // of a parallel loop
};

// The call that a stand-in is about to make; see calls/divert.h.
struct diversion {
  const struct prof_site *site;
  void (*function)(void);
  const void *detail;
};

// Something that the thread has begun and not yet ended.
struct frame {
  enum frame_kind kind;
  bool is_scoped;   // it ends with a function or scope, not at an explicit call
  uint32_t repeats; // further explicit begins of the same, directly inside
  uint64_t mark;
  struct place outer;         // where the thread was
  const struct label *region; // FRAME_REGION
  struct run_stats *stats;    // FRAME_INVOCATION; FRAME_PASSIVE for a re-entry
  struct job *job;            // FRAME_INVOCATION and FRAME_TEAM
  job_handle handle;
  void *stack; // a marked function's frame address
  struct span span;
};

// Where a oneTBB task belongs, and what a thread keeps for such tasks; see tbb.c.
struct tbb_origin {
  struct place place;
  const void *loop_context; // null unless the task is part of a parallel algorithm
};
struct tbb_state {
  struct tbb_origin running;
  struct tbb_proxy *spares;
  struct tbb_proxy *returned; // by any thread
};

// The greatest part that a thread has played in any team.
enum team_part { TEAM_NONE, TEAM_MEMBER, TEAM_LEADER, TEAM_PARTS };

enum { THREAD_SETTLEMENTS = 64, THREAD_MOST_FRAMES = 256 };

struct thread {
  // Written by the thread and read by the collector.
  _Alignas(64) uint32_t version; // odd while the place changes
  uint32_t settled_count;
  struct node **token; // in the thread's own storage; null once it has exited
  const void *thread_pointer;
  job_handle job;
  const struct context *context;
  uint64_t lost_ns;
  uint64_t settled_ns; // when it last read the clock
  clockid_t cpu_clock;
  pid_t id;
  pthread_t self;
  bool is_main;
  struct thread_group *group; // that its first token began; see thread_group.h
  struct node *first_token;
  uint64_t first_ns;
  struct wait wait;
  int cpu; // when it last found that a tick had passed; -1 if unknown
  enum team_part team_part;

  // The thread's own.
  _Alignas(64) volatile bool is_busy; // in the runtime: a signal handler must keep out
  uint32_t depth;
  volatile uint32_t locked_depth; // when it became busy; see interruption.c
  struct quick_clock clock;
  uint64_t next_tick_ns, interval_ns;
  uint64_t last_mark; // unique across threads
  struct spare_jobs spares;
  uint32_t ignored[FRAME_KINDS]; // explicit begins that found no free frame
  struct diversion diversion;
  struct contention contention;
  struct launch *launch; // of the thread that it is starting
  struct {               // see fiber.h
    struct node *base;   // null unless it runs a fiber
    const struct context *host_context;
    uint32_t host_depth;
    struct parked *spares;
  } fibers;
  enum label_role pool; // that it is a worker of

  struct standing_team *teams; // null until it forks; see standing_team.h

  // Written by others.
  _Alignas(64) uint32_t is_being_read;
  bool is_taken;
  uint32_t billed_count;
  pthread_mutex_t life;
  struct thread *next;
  struct cpu_clock *cpu_readings; // the sampler's
  struct thread_samples *samples; // and billing's, like the next two
  struct thread_history *history;
  struct open_wait *open_waits;
  struct tbb_state tbb;

  _Alignas(64) char feature_room[THREAD_ROOM];
  struct wait_results wait_results;
  struct settlement settlements[THREAD_SETTLEMENTS];
  struct frame frames[THREAD_MOST_FRAMES];
};

// The only thread-local storage. Instrumented code reads and writes `token`, and reads
// `counter_cache`.
extern _Thread_local struct this_thread {
  struct node *token;
  void *counter_cache; // see counter_abi.h
  struct thread *record;
  uint32_t misses;
  int32_t entries_left; // until one is counted; see gate.h
  uint32_t random;
  uint32_t word; // the leaf word, unless the executable has one
  bool is_forking;
  bool is_excluded; // the sampler, a thread that is exiting, or one that found no memory
} this_thread __attribute__((visibility("hidden"), tls_model("initial-exec")));

// What `counter_cache` is until the thread runs code with `counters`.
extern intptr_t thread_no_counters[] __attribute__((visibility("hidden")));

// How far the collector has billed. Threads need not settle ticks before this.
extern uint64_t thread_billed_ns;

// How many live threads are known to be workers of each pool.
extern uint32_t thread_pool_sizes[ROLES];

// `on_exit` runs on each registered thread as it exits. False on failure.
bool thread_initialize(void (*on_exit)(void));

// The calling thread's record, or null if it is excluded.
struct thread *thread_register(void);

// Brackets all changes to the calling thread's record. Null: do nothing, and do not unlock.
static inline struct thread *thread_lock(void) {
  struct thread *thread = this_thread.record ? this_thread.record : thread_register();
  if (!thread || thread->is_busy)
    return NULL;
  thread->locked_depth = thread->depth;
  STORE(thread->is_busy, true);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return thread;
}

static inline void thread_unlock(struct thread *thread) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  STORE(thread->is_busy, false);
}

static inline struct place thread_place(const struct thread *thread) {
  return (struct place){this_thread.token, thread->job, thread->context};
}

// The word spoke of a row under the old token.
static inline void thread_set_token(struct node *token) {
  if (token != this_thread.token)
    STORE(*leaf_word(), 0);
  RELEASE(this_thread.token, token);
}

static inline void thread_move(struct thread *thread, struct place to) {
  NOTIFY(move, thread, to.job);
  STORE(thread->version, thread->version + 1);
  __atomic_thread_fence(__ATOMIC_RELEASE);
  thread_set_token(to.token);
  STORE(thread->job, to.job);
  STORE(thread->context, to.context);
  RELEASE(thread->version, thread->version + 1);
}

void thread_settle_due(struct thread *thread, uint64_t now_ns);

// Settles the due ticks, and returns the time.
static inline uint64_t thread_settle(struct thread *thread) {
  NOTIFY(settle, thread);
  uint64_t now_ns = timeline_at_ns(quick_clock_ns(&thread->clock));
  STORE(thread->settled_ns, now_ns);
  if (UNLIKELY(now_ns >= thread->next_tick_ns || thread->interval_ns != LOAD(timeline.interval_ns)))
    thread_settle_due(thread, now_ns);
  return now_ns;
}

static inline void thread_play(struct thread *thread, enum team_part part) {
  if (UNLIKELY(thread->team_part < part))
    STORE(thread->team_part, part);
}

// Returns once a count of readers, who need only a few instructions, is 0. It sleeps rather than
// yields, since the caller may be a real-time thread that has displaced the reader.
void thread_sleep_until_zero(uint32_t *readers);
static inline void thread_await_zero(uint32_t *readers) {
  if (UNLIKELY(__atomic_load_n(readers, __ATOMIC_SEQ_CST)))
    thread_sleep_until_zero(readers);
}

// For a thread that has just withdrawn an address from its record, with sequential consistency.
// The collector announces its reads in the same total order, so at least one sees the other.
static inline void thread_await_reader(struct thread *thread) {
  thread_await_zero(&thread->is_being_read);
}

// For the collector. Records are linked by `next`.
struct thread *thread_list(void);
uint32_t thread_most_at_once(void);
struct thread_reading thread_read(struct thread *thread);

static inline bool thread_settled_within(const struct thread *thread, uint64_t now_ns,
                                         uint64_t ns) {
  return LOAD(thread->settled_ns) + ns > now_ns;
}

// The thread's processor, or -1 if it has not settled lately, and so may be anywhere or asleep.
int thread_recent_cpu(const struct thread *thread, uint64_t now_ns);

// The thread's first settlement that reaches past a time. If there is none, until_ns is 0.
struct settlement thread_read_settlement(struct thread *thread, uint64_t after_ns);

// In the child of a fork, where the other threads are gone.
void thread_forget_others(void);

#endif
