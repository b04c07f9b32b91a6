// Where counters add up. Each thread has sums of its own, so threads share none of them.
//
// A sum is for one row. Whatever happens in an invocation also happens in those around it and in
// the process, so a sum is the head of a chain with a link for each. When an invocation ends as a
// run, its sums go to its pipeline's totals, as does anything that reaches them later. Those of a
// query are dropped. Every function is signal-safe and lock-free, and nothing here is ever freed.
#ifndef PROF_SUM_H
#define PROF_SUM_H

#include "core/thread.h"
#include "model/profile.h"

// A row of a pipeline, as the arguments of row_at.
struct spot {
  const struct label *pipeline;
  struct node *anchor, *token;
  const struct context *context;
  const struct label *nested; // the invocation below that row in which it happened
};

struct sum {
  struct entry entry;
  struct spot spot;
  struct sum *outer; // the same work, as the enclosing invocation sees it
  struct sum *total; // its pipeline's; null if it is one itself
  struct sum *next;  // among its invocation's sums, or its pipeline's totals
  job_handle job;    // the invocation that it last counted for
  job_handle run;    // the same, once that has ended as a run
  bool is_listed;
  struct profile_counters counters;
};

// The chain for a token, where the calling thread is. Null without memory.
struct sum *sum_at(struct thread *thread, struct node *token);

// Calls count for the first link alone. Does nothing for null, or while profiling is stopped.
void sum_add(struct sum *sum, struct profile_counters more);

// Counts a call of the region or invocation that the thread has just begun.
void sum_add_region(struct thread *thread);
void sum_add_invocation(struct thread *thread);

// For an invocation that has ended and has sums. Returns what all its rows counted, with nested
// invocations, but without the last stretch of any other thread that has not left it yet.
struct profile_counters sum_close(struct job *job, job_handle handle, bool is_run);

// A pipeline's totals, linked by `next`. Several may be for one row.
const struct sum *sum_totals(const struct label *pipeline);

void sum_reset(void);

#endif
