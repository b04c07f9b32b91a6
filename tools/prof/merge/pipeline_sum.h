// The sum of one pipeline over many profiles. Its memory follows the distinct rows, not the number
// of profiles.
#ifndef PROF_PIPELINE_SUM_H
#define PROF_PIPELINE_SUM_H

#include "merge/moments.h"
#include "support/catalog.h"

// All zeros is empty.
struct pipeline_sum {
  struct profile_pipeline pipeline;
  struct catalog rows, parameters, kernels;
  struct moments wall, run;
  struct moments *totals; // for each row
  double weight_squares;  // over all samples, each weighing the wall time that it stands for
};

// Which of the merged profile's sources an input stands for.
struct source_range {
  uint32_t first, count;
  bool merged; // the input has spreads of its own
};

void pipeline_sum_add(struct pipeline_sum *sum, const struct profile_pipeline *pipeline,
                      struct source_range sources);

// Hands over the pipeline, and frees the rest.
struct profile_pipeline pipeline_sum_finish(struct pipeline_sum *sum, size_t source_count);

#endif
