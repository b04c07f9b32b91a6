// Reads and merges a pipeline's "metrics".
#ifndef PROF_METRICS_SECTION_H
#define PROF_METRICS_SECTION_H

#include "model/profile.h"
#include "support/fields.h"

void metrics_read(struct reading *reading, const json_t *pipeline, struct profile_metrics *metrics);

// Values match by metric, name and unit. Fails the command if a sum is too large.
// The input's runs must have been added already.
void metrics_merge(struct profile_pipeline *to, const struct profile_metrics *more);

#endif
