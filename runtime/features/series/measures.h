// Gives the bins of the time series their energy and counters.
#ifndef PROF_MEASURES_H
#define PROF_MEASURES_H

#include "core/tally.h"
#include "model/slices.h"

// For a run that has been added to its tally; the first also needs metric_end. Signal-safe.
void measures_log_energy(struct tally *tally, const struct job *job);
void measures_log_counters(struct tally *tally, const struct job *job);

// What the process has used since the last call or reset. It needs the collector's lock.
struct profile_measures measures_take_process(void);

#endif
