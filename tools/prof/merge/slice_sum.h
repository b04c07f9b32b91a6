// Adding up slices; see profile/slices.h.
#ifndef PROF_SLICE_SUM_H
#define PROF_SLICE_SUM_H

#include "model/slices.h"

// `sum` may be all zeros. Its rows keep their places, and new ones come after them.
void slice_sum_add(struct profile_pipeline *sum, const struct profile_pipeline *more);

// Scales the rows so that they add up to the slice's wall time, if they have any time.
void slice_sum_rescale(struct profile_pipeline *slice);

// Sorts groups and joins those that are the same. Then, until no parameter has more than `most`
// ranges or texts, ranges widen and the texts with the least time join the rest.
void slices_join_groups(struct profile_slices *slices, size_t most);

// For the sorted groups of one parameter. Until there are at most `most` ranges, the two neighbours
// with the least time become one. Such ranges no longer nest, so they are only for showing.
void slices_join_neighbours(struct profile_slices *slices, size_t most);

// Makes each `factor` neighbours one bin.
void slices_join_bins(struct profile_series *series, uint64_t factor);

// Adds a profile whose sources are numbered from `first_source`. Both may be null.
void slices_merge(struct profile_slices **sum, const struct profile_slices *more,
                  uint32_t first_source);

#endif
