// Tells when looks at parallel loops cannot be trusted. Call with the collector's lock held.
//
// With no free core, the sampler takes one member's processor. In a loop of a few microseconds the
// others reach the barrier before it looks, so it misses their work, and most of all its early
// stages. The loop's time and its waiting come from due ticks, and stay true.
#ifndef PROF_STALLS_H
#define PROF_STALLS_H

#include <stdbool.h>

#include "billing/row.h"

// A working member of a team, in the present round.
void stalls_count(double thread_ns, const struct row *row);

// Looks missed much of the members' work, and that work has several rows to be spread over.
bool stalls_bias_rows(void);

void stalls_reset(void);

#endif
