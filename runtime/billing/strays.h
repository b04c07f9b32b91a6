// Warns of work that was probably done for a marked pipeline, by a thread that was not followed.
// Call with the collector's lock held.
#ifndef PROF_STRAYS_H
#define PROF_STRAYS_H

#include "core/thread.h"

// One thread of a tick: either it is in a marked invocation, or it works outside them all.
void strays_see_marked(void);
void strays_see_unmarked(struct place place);

void strays_end_tick(uint64_t weight_ns);
void strays_reset(void);

#endif
