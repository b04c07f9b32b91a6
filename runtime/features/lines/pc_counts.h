// Samples by address: of each live invocation, of each pipeline's finished runs, and of the
// process. Call with the collector's lock held.
#ifndef PROF_PC_COUNTS_H
#define PROF_PC_COUNTS_H

#include "core/job.h"
#include "features/lines/pc_modules.h"

// How many cells all counts may have, of 32 bytes each. Past that, a sample at a new address is
// counted in no module. Tests lower it.
extern uint32_t pc_counts_most_cells;

// `invocation` is null for the process.
void pc_counts_add(const struct job *invocation, struct pc_place place, uint64_t ns);

// Empties a finished invocation's counts, into its pipeline's if it was a run.
void pc_counts_fold(const struct job *invocation, bool is_run);

void pc_counts_reset(void);
bool pc_counts_take(struct addresses *out);

#endif
