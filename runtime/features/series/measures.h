// Gives the bins of the time series their energy and counters.
#ifndef PROF_MEASURES_H
#define PROF_MEASURES_H

#include "core/run_stats.h"
#include "model/slices.h"

// For a run that has been counted, and whose metrics have been read. Signal-safe.
void measures_log_energy(struct run_stats *stats, const struct job *job);
void measures_log_counters(struct run_stats *stats, const struct job *job);

// What the process has used since the last call or reset. It needs the collector's lock.
struct profile_measures measures_take_process(void);

#endif
