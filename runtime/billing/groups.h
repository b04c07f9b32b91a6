// The collector's side of group.h: each group's samples, and its figures.
// Call with the collector's lock held.
#ifndef PROF_GROUPS_H
#define PROF_GROUPS_H

#include "billing/slice.h"
#include "core/run_stats.h"
#include "model/slices.h"

void groups_fold(const struct folded_run *run);
void groups_reset(const struct pipeline *pipeline);

// It overwrites `scratch`. False without memory.
bool groups_put(const struct pipeline *pipeline, struct durations *scratch,
                struct profile_slices *out);

#endif
