// Named rows. They read no clock. Every function is signal-safe and lock-free.
#ifndef PROF_REGION_H
#define PROF_REGION_H

#include <stdint.h>

void region_begin(const char *name);
void region_end(const char *name);

// For PROF_REGION. Returns a mark for frame_leave.
uint64_t region_begin_scope(const char *name);

#endif
