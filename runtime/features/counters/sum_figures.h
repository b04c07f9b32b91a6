// Copies a pipeline's counters into a profile. Call with the collector's lock held.
#ifndef PROF_SUM_FIGURES_H
#define PROF_SUM_FIGURES_H

#include "billing/row.h"
#include "features/counters/sum.h"

// The row that a total is for. Null if it has counted nothing.
struct row *sum_figures_row(const struct sum *total, struct row *root);

// Call it while the rows have their indices, once the runs and the parallel loops are known.
void sum_figures_put(struct row *root, struct profile_pipeline *out);

#endif
