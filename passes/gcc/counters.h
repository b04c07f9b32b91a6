// The `counters` option. It runs on a function that has its tokens, and emits the policy's plan:
//
//   array = find(token, weights);        after each call or token write that a count follows
//   array[0] += 1;                       for a piece, and all that always run with it
//   a loop; array[1] += trips;
//   array[2] += size; memcpy(..., size);
#ifndef PROF_GCC_COUNTERS_H
#define PROF_GCC_COUNTERS_H

#include "description.h"

// It needs dominators and loops. The array is left for the SSA updater to rename.
void add_counters(function *body, Description &source);

#endif
