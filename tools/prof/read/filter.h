// Narrows a profile to what the user asked about. What is left is still a whole profile: each
// pipeline's self times add up as they did.
#ifndef PROF_FILTER_H
#define PROF_FILTER_H

#include "model/profile.h"

#define PIPELINE_FLAG {"pipeline", 'p', "GLOB", "only these pipelines; the process is 'process'"}
#define FOCUS_FLAG {"focus", 0, "GLOB", "only the time in and under these rows"}
#define HIDE_FLAG {"hide", 0, "GLOB", "bill these rows to their callers"}

// Each is a glob, or null. That of a row matches its name, or its source as file:GLOB.
struct filter {
  const char *pipeline, *focus, *hide;
};

bool filter_matches_pipeline(const char *glob, const struct profile_pipeline *pipeline);

// Fails the command if `pipeline` or `focus` matches nothing.
void filter_apply(const struct filter *filter, struct profile *profile);

#endif
