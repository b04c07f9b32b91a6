// Stand-ins for the calls of allocator_calls.h. Each is a row while it runs, and counts its block
// for the row that called it. Lock-free, and as signal-safe as the allocator.
#ifndef PROF_HEAP_H
#define PROF_HEAP_H

#include "calls/divert.h"

extern const struct stand_in heap_stand_ins[];

#endif
