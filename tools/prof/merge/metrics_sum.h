// Adds up the metrics of a pipeline.
#ifndef PROF_METRICS_SUM_H
#define PROF_METRICS_SUM_H

#include "model/profile.h"

// Values match by metric, name and unit. Fails the command if a sum is too large.
// The input's runs must have been added already.
void metrics_merge(struct profile_pipeline *to, const struct profile_metrics *more);

#endif
