// Reads the threads, for the ticks that are due and for looks, and hands each census on to be
// billed. Call with the collector's lock held.
#ifndef PROF_ROUNDS_H
#define PROF_ROUNDS_H

#include <stdbool.h>
#include <stdint.h>

struct round_totals {
  double due_looks;
  uint64_t looks;
  uint32_t threads; // in the last round
};

extern struct round_totals round_totals;

// Calls `bill` for the ticks up to now, and for a look if one is due. Only the sampler may look:
// any other caller's timing depends on what the program is doing.
void rounds_take(uint64_t now_ns, bool may_look, void (*bill)(void));

#endif
