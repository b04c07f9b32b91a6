// A pipeline's figures so far, as the plain data of profile.h: its threads' exact statistics added
// up, and its sampled time as rows. Call with the collector's lock held, after billing_catch_up.
#ifndef PROF_FIGURES_H
#define PROF_FIGURES_H

#include "billing/slice.h"
#include "core/run_stats.h"
#include "model/profile.h"

// Fills in a zeroed `out`; false without memory. `process_ns` is the wall time of the process.
// An outline has no slices or counts, and its only row is the root.
bool figures_of(const struct pipeline *pipeline, uint64_t process_ns, bool is_outline,
                struct profile_pipeline *out);

// Gives a profile its tables of threads, the busiest first. False without memory.
bool figures_of_threads(uint64_t process_ns, bool is_outline, struct profile *out);

// Parts of a row, as a profile has them.
enum row_kind figures_row_kind(const struct row *row);
bool figures_row_is_partial(const struct row *row);
void figures_put_cpu(struct cpu_share cpu, uint64_t *watched_ns, uint64_t *running_ns);

// True if it has finished a run or a query.
bool figures_exist(const struct pipeline *pipeline);

// A slice's figures are made in two steps, each false without memory. First its exact times, from
// some buckets of a sum.
bool figures_put_times(const struct durations *sum, uint32_t first, uint32_t count,
                       struct profile_pipeline *out);

// Then its rows: from samples that are rescaled to those times, or from row times, which this
// changes, whose time is `rows_ns`.
bool figures_put_samples(const struct pipeline *pipeline, const struct slice *samples,
                         struct profile_pipeline *out);
bool figures_put_slice(const struct pipeline *pipeline, struct row_times *total, uint64_t rows_ns,
                       struct profile_pipeline *out);

#endif
