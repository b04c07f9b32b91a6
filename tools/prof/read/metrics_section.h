// Reads a pipeline's "metrics".
#ifndef PROF_METRICS_SECTION_H
#define PROF_METRICS_SECTION_H

#include "model/profile.h"
#include "support/fields.h"

// Leaves room for any number of merges within a double.
#define LARGEST_AMOUNT 1e100

void metrics_read(struct reading *reading, const json_t *pipeline, struct profile_metrics *metrics);

#endif
