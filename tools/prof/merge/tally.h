// Follows how a time varies across the processes of a merge, in constant memory.
#ifndef PROF_TALLY_H
#define PROF_TALLY_H

#include "model/profile.h"

// All zeros is empty.
struct tally {
  uint64_t count;
  double mean_ns, squares; // the sum of squared distances from the mean
  uint64_t min_ns, max_ns;
  uint32_t slowest;
};

// Adds `count` processes whose times have this spread, and which are numbered from `first`.
void tally_add(struct tally *tally, struct profile_spread spread, uint64_t count, uint32_t first);

// The spread over `count` processes, of which those never added spent no time.
struct profile_spread tally_spread(struct tally tally, uint64_t count);

#endif
