// A window: what a process did between two of its saves, as a profile of its own.
#ifndef PROF_WINDOW_H
#define PROF_WINDOW_H

#include "model/profile.h"

// It has the runs that ended in between, their histogram, and the sampled rows. Exact counts,
// slices and lines are left out. `earlier` is null for all since the start.
struct profile window_between(const struct profile *earlier, const struct profile *later);

#endif
