// The parts of a profile's JSON that are written outside json.c. Each writes fields that follow an
// earlier one, or nothing.
#ifndef PROF_JSON_SECTIONS_H
#define PROF_JSON_SECTIONS_H

#include "model/addresses.h"
#include "model/slices.h"

#include <stdio.h>

// These two take null.
void addresses_put_json(FILE *stream, const struct addresses *addresses);
void slices_put_json(FILE *stream, const struct profile_slices *slices);

void overhead_put_json(FILE *stream, const struct profile_overhead *overhead);
void metrics_put_json(FILE *stream, const struct profile_metrics *metrics);

// In json.c: the fields that a slice shares with a pipeline, after its name.
void slices_put_figures(FILE *stream, const struct profile_pipeline *slice);

#endif
