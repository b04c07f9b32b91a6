// Where the counters add up: one count for each row and thread. Signal-safe and lock-free.
#ifndef PROF_COUNTERS_H
#define PROF_COUNTERS_H

#include "core/count.h"

// Who counted, and where.
struct counter_source {
  const struct thread *thread;
  struct count_set *set;
  struct node *token;
  const struct context *context;
};

// Call it when a path first runs, so that callers get their rows before their callees.
void counters_note_path(const struct node *token);

// Does nothing while profiling is stopped. `memo` keeps the count for the next call with that
// token.
void counters_add(const struct counter_source *source, struct profile_counters more,
                  struct count **memo);

// Counts a call of the region or invocation that the thread has just begun.
void counters_add_region(struct thread *thread);
void counters_add_invocation(struct thread *thread);

// What all the rows of a set have counted, with nested invocations. The set may be null.
struct profile_counters counters_totals(const struct count_set *set);

#endif
