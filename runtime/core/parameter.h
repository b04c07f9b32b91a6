// Workload parameters. They stay with their invocation until it ends, so that a query leaves none.
// All but the summary are signal-safe and lock-free.
#ifndef PROF_PARAMETER_H
#define PROF_PARAMETER_H

#include "core/run_stats.h"
#include "model/profile.h"

void parameter_set_number(const char *name, double value);
void parameter_set_text(const char *name, const char *text);

// Adds them to the run's statistics and groups, if it counts. They stay with a job that is kept,
// for the collector to read and then drop. `suspended_ns` is what the collector will not give the
// groups.
void parameter_take_all(const struct ended_run *run, uint64_t suspended_ns);
uint32_t parameter_read_all(const struct job *job, struct parameter out[JOB_MOST_PARAMETERS]);
void parameter_drop_all(struct job *job);

// The values that a pipeline's parameters took, over all threads. False without memory.
bool parameter_summarize(const struct pipeline *pipeline, struct profile_pipeline *out);

#endif
