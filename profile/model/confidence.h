// How sure a profile is of its shares.
#ifndef PROF_CONFIDENCE_H
#define PROF_CONFIDENCE_H

#include "model/profile.h"

// Fractions of a pipeline's wall time.
struct share {
  double value, low, high;
};

// The share that `ns` is of the pipeline, with a 95% interval.
struct share confidence_share(const struct profile_pipeline *pipeline, uint64_t ns);

// The number of samples that the pipeline's intervals rest on.
uint64_t confidence_samples(const struct profile_pipeline *pipeline);

// The writers derive this warning, so it is never among a profile's own.
#define CONFIDENCE_WARNING_CODE "few_samples"
struct confidence_warning {
  char text[400];
};

// Whether the runtime warned that its sampler could not start.
bool confidence_had_no_sampler(const struct profile *profile);

// Whether any pipeline has too few samples. If so, the warning says which, with the remedy.
bool confidence_warn(const struct profile *profile, struct confidence_warning *warning);

#endif
