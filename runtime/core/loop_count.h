// The exact counts of a parallel row, or of a row of tasks. Signal-safe and lock-free.
#ifndef PROF_LOOP_COUNT_H
#define PROF_LOOP_COUNT_H

#include "core/count.h"

struct loop_count {
  uint64_t loops, threads, tasks; // `threads` adds up the sizes of the loops' teams
};

// Null while profiling is stopped, and without memory.
struct count *loop_count_at(struct place place);

static inline void loop_count_add(struct count *count, struct loop_count more) {
  count_add(count, &more);
}

#endif
