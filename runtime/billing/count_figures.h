// Copies exact counts into a table of a profile. A table of threads takes its part of the process's
// set. Call with the collector's lock held.
#ifndef PROF_COUNT_FIGURES_H
#define PROF_COUNT_FIGURES_H

#include "billing/row.h"
#include "core/count.h"

// The row that a count is for. Null if it has none, or has counted nothing.
struct row *count_figures_row(const struct count *count, struct row *root);

// Call it while the rows have their indices, once the runs are known. False without memory.
bool count_figures_put(const struct count_set *set, struct row *root, struct profile_pipeline *out);

#endif
