// One round of sampling: where each thread is, and which members each team is missing.
// Call with the collector's lock held.
#ifndef PROF_CENSUS_H
#define PROF_CENSUS_H

#include "core/thread.h"

enum activity { WORKING, BLOCKED, IDLE, ACTIVITIES };

static inline enum activity activity_of(const struct node *token) {
  switch (token->label->kind) {
  case PROF_SITE_BLOCKED:
  case PROF_SITE_OFFLOAD:
    return BLOCKED;
  case PROF_SITE_JOIN:
  case PROF_SITE_IDLE:
  case LABEL_POOL_BUSY:
    return IDLE;
  default:
    return WORKING;
  }
}

// What the kernel says of a thread at a look. Only some threads are checked; see cpu_check.h.
struct cpu_check {
  float weight;  // the ticks that it stands for; 0 if there was no check
  float running; // the part of them on a processor
};

// One thread, or all the missing members of a team.
struct sample {
  struct thread_reading at;
  uint32_t threads;
  struct thread *thread; // null for missing members
  struct thread *actor;  // that thread, or the one that they are missed by
  uint32_t look_weight;  // the looks that this one counts for; see tour.h
  struct cpu_check cpu;
  bool is_settled; // the thread wrote it down, and has moved on since
  bool is_asleep;  // the kernel has not run it for a while, whatever its token says
};

// A round bills ticks that are due, or is a look, or as a rule both; see billing/row_times.h.
extern struct round {
  struct sample *samples;
  size_t count;
  uint64_t number, at_ns;
  uint64_t late_ns; // of a look
  double weight_ns;
  uint32_t ticks; // the independent samples in that weight
  bool is_due, is_look;
} census;

// What the samples say of the profiler's own cost: time in the runtime, and in writing leaf words.
extern struct census_costs {
  double runtime_ns, marks_ns;
  double working_ns; // of which those are parts. A thread may have had no processor for some of it
} census_costs;

// A round is these four in turn.
void census_clear(void);
void census_add(struct thread *thread, struct thread_reading at, bool is_settled);
void census_add_leaves(void); // moves each sample from its token down to what its word names
void census_add_missing(void);

// Keeps the job, so that it stays as it is for the round. Null if it had ended by then.
struct job *census_keep(job_handle handle);

// For a kept job that is about to be freed.
void census_forget(struct job *job);

#endif
