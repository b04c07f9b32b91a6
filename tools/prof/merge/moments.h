// Follows how a time varies across the processes of a merge, in constant memory.
#ifndef PROF_MOMENTS_H
#define PROF_MOMENTS_H

#include "model/profile.h"

// All zeros is empty.
struct moments {
  uint64_t count;
  double mean_ns, squares; // the sum of squared distances from the mean
  uint64_t min_ns, max_ns;
  uint32_t slowest;
};

// Adds `count` processes whose times have this spread, and which are numbered from `first`.
void moments_add(struct moments *moments, struct profile_spread spread, uint64_t count,
                 uint32_t first);

// The spread over `count` processes, of which those never added spent no time.
struct profile_spread moments_spread(struct moments moments, uint64_t count);

#endif
