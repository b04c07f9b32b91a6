// A job is a live invocation or a running team: what a thread works for. Records are reused and
// never freed, and are named by handles that carry a generation, so a stale handle is harmless.
//
// A job that no tick has touched is reused as soon as it ends, with no word to anyone. One that a
// tick has touched is "kept": when it ends it goes to the collector, which bills it and frees it.
// Every function is signal-safe and lock-free.
#ifndef PROF_JOB_H
#define PROF_JOB_H

#include <stdbool.h>

#include "base/platform.h"
#include "core/context.h"
#include "core/feature.h"

// Generation << 32 | index. 0 stands for the process.
typedef uint64_t job_handle;

enum job_flag {
  JOB_LIVE = 1,
  JOB_KEPT = 2,
  JOB_QUERY = 4,
  JOB_DETACHED = 8, // there may be times when no thread is in it
  JOB_OPENED = 16,  // by prof_pipeline_open, so no frame owns it
};

enum { JOB_MOST_PARAMETERS = 16 };

struct parameter {
  const struct label *name;
  const struct label *text; // null for a number
  union {
    double number;
    uint64_t number_bits;
  };
};

// Any thread may read a record that is being reused, so shared fields are accessed atomically.
struct job {
  _Alignas(64) uint64_t state; // generation << 32 | flags
  struct pipeline *pipeline;   // null for a team
  job_handle parent;
  job_handle lender;         // of a team: 0, unless it is a loan; see library_task.c
  uint64_t start_ns, end_ns; // end_ns is 0 until a kept job ends
  uint64_t epoch;
  struct count_set *counts; // see count.h; null until something is counted
  // What a team's members read is in a cache line that seldom changes; see standing_team.h.
  _Alignas(64) struct node *anchor; // the token at its start; for a team, its parallel node
  const struct context *context;    // of the thread that started it
  struct thread *owner;             // the same thread; null after prof_pipeline_open
  uint32_t team_size;
  bool has_parameters;
  uint32_t index;
  uint32_t next_free;
  struct job *next;            // among the finished, or in a thread's spares
  uint64_t slices, joined;     // see suspension.h
  struct job_census *census;   // the sampler's
  struct job_samples *samples; // and billing's
  struct parameter parameters[JOB_MOST_PARAMETERS];
  _Alignas(void *) char feature_room[JOB_ROOM];
};

// A thread's own free records, so that threads share nothing on the usual path.
struct spare_jobs {
  struct job *first;
  uint32_t count;
};

enum { JOB_MOST_SPARES = 8 };

struct job *job_allocate_shared(void);

// A record to fill in and then start. Null, with a warning, at the limit or without memory.
static inline struct job *job_allocate(struct spare_jobs *spares) {
  struct job *job = spares->first;
  if (UNLIKELY(!job))
    return job_allocate_shared();
  spares->first = job->next;
  spares->count--;
  return job;
}

static inline job_handle job_start(struct job *job, uint32_t flags) {
  uint64_t generation = ((LOAD(job->state) >> 32) + 1) << 32;
  STORE(job->end_ns, 0);
  RELEASE(job->state, generation | JOB_LIVE | flags);
  return generation | job->index;
}

static inline job_handle job_handle_of(const struct job *job) {
  return (LOAD(job->state) >> 32 << 32) | job->index;
}

static inline bool job_state_has(uint64_t state, job_handle handle, uint32_t any_flag) {
  return state >> 32 == handle >> 32 && (state & any_flag);
}

// The record of a job that is live or kept; otherwise, and for the process, null.
struct job *job_find(job_handle handle);

// The record of a handle that is not 0, unchecked: it may be another job's by now.
struct job *job_record(job_handle handle);

// The innermost live invocation from a job outwards, or 0.
job_handle job_invocation(job_handle handle);

// Sets flags on a job that is live. Returns its record if it is live or kept.
struct job *job_mark(job_handle handle, uint32_t flags);

// Ends a live job, and returns its flags; 0 if it was not live. The caller then owns the record,
// and passes it on with job_retire.
static inline uint32_t job_end(struct job *job, job_handle handle) {
  for (uint64_t state = LOAD(job->state); job_state_has(state, handle, JOB_LIVE);)
    if (COMPARE_SWAP(job->state, state, state & ~(uint64_t)JOB_LIVE))
      return (uint32_t)state;
  return 0;
}

void job_hand_over(struct job *job, uint32_t flags, uint64_t end_ns);

static inline void job_retire(struct job *job, uint32_t flags, uint64_t end_ns,
                              struct spare_jobs *spares) {
  if (UNLIKELY((flags & JOB_KEPT) || spares->count == JOB_MOST_SPARES)) {
    job_hand_over(job, flags, end_ns);
    return;
  }
  job->next = spares->first;
  __atomic_signal_fence(__ATOMIC_SEQ_CST); // a handler may jump out here
  spares->first = job;
  spares->count++;
}

// How many ended jobs wait for the collector.
uint32_t job_backlog(void);

// For the collector: the kept jobs that have ended, linked by `next`, each to be freed.
struct job *job_take_finished(void);
void job_free(struct job *job);

#endif
