// A pipeline's rows, summed over all the places that each function was called from. Regions, waits
// and the other kinds of row count as functions here. Rows are of one function when their kind,
// symbol, name and file agree.
#ifndef PROF_FUNCTIONS_H
#define PROF_FUNCTIONS_H

#include "model/profile.h"

struct function {
  const struct profile_row *row;                                // its first
  uint64_t samples, self_ns, thread_ns, watched_ns, running_ns; // thread_ns is of its self_ns
  uint64_t total_ns;   // time under two of its rows at once counts once
  uint64_t partial_ns; // the totals of its partial rows
};

// Whether the partial rows among some rows have so much of their time that the sum may be short.
static inline bool functions_is_partial(uint64_t partial_ns, uint64_t total_ns) {
  return partial_ns > total_ns / 100;
}

struct functions {
  struct function *items;
  size_t count;
  uint32_t *of_row; // for each row, its index in items
  bool *outermost;  // for each row, whether no other of its function is above it
};

// Returns false without memory. The result borrows from the pipeline.
bool functions_collect(const struct profile_pipeline *pipeline, struct functions *functions);
void functions_free(struct functions *functions);

#endif
