// The samples of some of a pipeline's runs, in bounded memory: past a few hundred rows, the
// smallest fold into (other calls). As in rescale.h, a long run is rescaled by itself and short
// ones together. Call with the collector's lock held.
#ifndef PROF_SLICE_H
#define PROF_SLICE_H

#include "billing/row_times.h"
#include "core/job.h"

// All zeros is empty.
struct slice {
  struct row_times long_runs, short_runs;
};

// A finished run, as the fold step passes it on.
struct folded_run {
  const struct job *job;
  const struct row_times *samples;
  uint64_t duration_ns;
  uint64_t wall_ns; // if it is long: with the runs that have joined it; see core/suspension.h
  bool is_long;
};

// What its samples are multiplied by. Those of a short run are rescaled later, with their pool.
static inline double folded_run_scale(const struct folded_run *run) {
  return run->is_long ? (double)run->wall_ns / run->samples->wall_ns : 1;
}

void slice_add_run(struct slice *slice, const struct folded_run *run);
void slice_add(struct slice *to, const struct slice *from);
void slice_trim(struct slice *slice); // after billing to its times directly
void slice_clear(struct slice *slice);

// Adds its time to `total`, given the exact time of its runs.
void slice_total(const struct slice *slice, uint64_t wall_ns, struct row_times *total);

#endif
