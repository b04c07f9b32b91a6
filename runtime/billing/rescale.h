// The sampled figures of a pipeline's finished invocations, rescaled to the wall clock.
// Call with the collector's lock held.
//
// A run of ten intervals or more is rescaled by itself. Rescaling a shorter one would overweight
// the runs that got few ticks, so those are pooled with all others of a like duration, sampled or
// not, and each pool is rescaled to the exact time of its runs.
//
// With no free core, a run that is sampled also waits for the sampler, and so lasts longer. A pool
// boundary near the runs' duration would then sort them by sample count after all. So pools part
// only where a whole octave of durations is empty, and never below a quarter of a millisecond.
#ifndef PROF_RESCALE_H
#define PROF_RESCALE_H

#include "billing/row_times.h"
#include "core/run_stats.h"

// The one step through which the samples of every finished invocation pass, on their way to the
// pipeline and to its slices. It uses up `samples` and the job's parameters.
void rescale_fold(struct job *job, struct row_times *samples);

// Adds all of a pipeline's time to `total`, given the exact wall time of each octave of durations.
void rescale_total(const struct pipeline *pipeline, const uint64_t wall_ns[HISTOGRAM_OCTAVES],
                   struct row_times *total);

// Bills time in which a run had no thread, as that many ticks' worth.
void rescale_bill_suspended(const struct pipeline *pipeline, struct row_times *times, uint64_t ns);

void rescale_reset(void);

#endif
