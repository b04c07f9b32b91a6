// How each phase gained from more threads, where two profiles differ in their number.
//
// A phase is a large row of the owner's that both profiles have, down to its parallel loops and
// waits. Figures are of total time, and go from the fewer threads to the more, whichever is old.
#ifndef PROF_SCALING_H
#define PROF_SCALING_H

#include "diff/comparison.h"

// Sets the comparison's numbers of threads, and marks its phases.
void scaling_find(struct comparison *comparison);

struct scaling {
  double few_ns, many_ns;
  double speedup, efficiency; // the second is 1 where it was as many times faster as it had threads
  double lost_ns;             // against that
};
struct scaling scaling_of(const struct comparison *comparison, struct change total);

struct phase {
  const struct row_change *change;
  uint32_t depth;
};

// Each before its children, the longest first, and then one without a change. The caller frees
// them.
struct phase *scaling_phases(const struct pipeline_change *pipeline);

// The phase most to blame for the lost time, and how much it loses; null if all scale.
const struct phase *scaling_worst(const struct comparison *comparison, const struct phase *phases,
                                  double *lost_ns);

#endif
