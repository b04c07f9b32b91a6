// A cheap guess at which splits of the points deserve a search for curves of their own. With many
// variables there are hundreds of splits, and each search takes as long as the one for the whole.
#ifndef PROF_LEARN_PROMISE_H
#define PROF_LEARN_PROMISE_H

#include "learn/points.h"

// How far a curve's misses follow a pattern once the points are split, in standard deviations above
// what chance would give. Each test takes its points from those that the earlier ones left, and
// `column` is a variable that the misses may also follow within a part.
double split_promise(struct points points, const struct formula *curve,
                     const struct formula *const *tests, size_t test_count, size_t column);

#endif
