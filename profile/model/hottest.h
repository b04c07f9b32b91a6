// The functions that ran the longest over all threads, with each thread's time counted once.
#ifndef PROF_HOTTEST_H
#define PROF_HOTTEST_H

#include "model/functions.h"

struct hot_function {
  struct function function;             // summed over all threads
  double running_ns;                    // the part of its thread time on a CPU
  const struct profile_pipeline *table; // that has its largest row
};

// The longest first.
struct hot_functions {
  struct hot_function *items;
  size_t count;
  double running_ns;
  struct profile once; // these two hold what the items point to
  struct profile_row *rows;
};

// False without memory. Either way the result must be freed.
bool hottest_find(const struct profile *profile, struct hot_functions *hottest);
void hottest_free(struct hot_functions *hottest);

#endif
