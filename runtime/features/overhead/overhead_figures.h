// Turns the counts of entries and invocations into a profile's estimate of its own overhead.
#ifndef PROF_OVERHEAD_FIGURES_H
#define PROF_OVERHEAD_FIGURES_H

#include "model/profile.h"

// Call with the collector's lock held, once the pipelines are in. False without memory.
bool overhead_figures_put(struct profile *profile);

#endif
