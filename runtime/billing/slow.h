// What `prof report --slow` needs: a pipeline's samples by the duration of their runs, and its
// slowest runs one by one. Call with the collector's lock held.
#ifndef PROF_SLOW_H
#define PROF_SLOW_H

#include "billing/slice.h"
#include "core/run_stats.h"
#include "model/slices.h"

void slow_fold(const struct folded_run *run);
void slow_reset(struct pipeline *pipeline);

// `all` has the pipeline's exact times. False without memory.
bool slow_put(const struct pipeline *pipeline, const struct durations *all,
              struct profile_slices *out);

#endif
