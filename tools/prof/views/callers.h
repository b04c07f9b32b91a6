// The callers view: each function of a flat list, and under it the functions that called it.
#ifndef PROF_CALLERS_H
#define PROF_CALLERS_H

#include "table/view.h"

// A caller's line has the time that the function above it took when called from there.
bool callers_view(const struct profile_pipeline *pipeline, const struct view_limits *limits,
                  struct view *view);

#endif
