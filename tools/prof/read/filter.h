// Turns a profile as it was read into what the user is shown: with advice and labels, without the
// standard library's plumbing, and narrowed to what was asked about. Each pipeline's self times
// still add up as they did.
#ifndef PROF_FILTER_H
#define PROF_FILTER_H

#include "model/profile.h"

#define PIPELINE_FLAG                                                                              \
  {"pipeline", 'p', "GLOB", "only these pipelines or threads; the process is 'process'"}
#define FOCUS_FLAG {"focus", 0, "GLOB", "only the time in and under these rows"}
#define HIDE_FLAG {"hide", 0, "GLOB", "bill these rows to their callers"}

struct filter {
  // Each is a glob, or null. That of a row matches its name, its label, or its source as file:GLOB.
  const char *pipeline, *focus, *hide;
};

// A thread table also matches as "thread NAME".
bool filter_matches_pipeline(const char *glob, const struct profile_pipeline *pipeline);

// Fails the command if `pipeline` or `focus` matches nothing.
void filter_apply(const struct filter *filter, struct profile *profile);

// The same, where the rows that `kept` matches stay though they are plumbing, as do those in a
// focus.
void filter_apply_keeping(const struct filter *filter, const char *kept, struct profile *profile);

#endif
