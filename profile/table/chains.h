// Gives one line to a chain of callers that have next to no time of their own, and their one
// callee.
#ifndef PROF_CHAINS_H
#define PROF_CHAINS_H

#include "table/view.h"

// A joined line's self time is all that its end's callees do not have. False without memory.
bool chains_join(const struct profile_pipeline *pipeline, double min_share, struct view *tree);

#endif
