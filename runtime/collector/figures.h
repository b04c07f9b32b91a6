// A pipeline's figures so far, as the plain data of profile.h: its threads' exact tallies added
// up, and its sampled time as rows. Call with the collector's lock held, after billing_catch_up.
#ifndef PROF_FIGURES_H
#define PROF_FIGURES_H

#include "profile.h"
#include "tally.h"

// Fills in a zeroed `out`; false without memory. `process_ns` is the wall time of the process.
bool figures_of(const struct pipeline *pipeline, uint64_t process_ns, struct profile_pipeline *out);

// True if it has finished a run or a query.
bool figures_exist(const struct pipeline *pipeline);

#endif
