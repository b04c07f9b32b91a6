// The bins of each pipeline's time series, and of the process's. When the buffer is full, each two
// neighbours become one. Call with the collector's lock held, and only if series_plan.is_on.
#ifndef PROF_SERIES_H
#define PROF_SERIES_H

#include "billing/slice.h"
#include "features/series/series_log.h"

void series_fold(const struct folded_run *run);

// It overwrites `scratch`. False without memory.
bool series_put(const struct pipeline *pipeline, struct durations *scratch,
                struct profile_series *out);

// Call it before the ticks up to `now_ns` are billed. If the process has reached another bin, the
// last one takes its heap and measures.
void series_advance(uint64_t now_ns);

// The way into the process's present bin, for the energy and counts since the last call.
void series_add_to_process(const struct profile_measures *measures);

// The samples of the process's bin for a time. Null outside the window.
struct row_times *series_process_times(uint64_t at_ns);

// Call it before the epoch changes, with the time at which the new one begins.
void series_reset(uint64_t now_ns);

#endif
