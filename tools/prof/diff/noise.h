// Tells a change in the time of a run from noise. docs/reference/views.md gives the method's
// limits.
#ifndef PROF_NOISE_H
#define PROF_NOISE_H

#include "model/profile.h"

// A mean time for each run.
struct estimate {
  double ns;
  double variance; // of that mean
  double freedom;  // degrees of freedom behind the variance; 0 if one run is all there is
};

struct change {
  double old_ns, new_ns; // for each run
  double noise_ns;       // half the width of the difference's 95% interval
  bool noise_known;      // otherwise noise_ns covers only sampling
};

// A pipeline that is null or has no runs takes no time. The run of a thread table is the lives of
// all its threads in one process, so that more threads do not make a function look faster.
struct estimate noise_of_run(const struct profile_pipeline *pipeline);

// The part of a run that `ns` of the pipeline's wall time comes to.
struct estimate noise_of_part(const struct profile_pipeline *pipeline, struct estimate run,
                              uint64_t ns);

struct change noise_compare(struct estimate old, struct estimate new);

// "slower" or "faster" where the change exceeds its noise, and otherwise "same".
const char *noise_verdict(struct change change);
bool noise_is_exceeded(struct change change);

// Of the old time. Not finite where that is zero.
double noise_percent(struct change change, double ns);

#endif
