// Named rows. They read no clock unless traced. Every function is signal-safe and lock-free.
#ifndef PROF_REGION_H
#define PROF_REGION_H

#include <stdint.h>

void region_begin(const char *name);
void region_end(const char *name);

// For PROF_REGION. Returns a mark for frame_leave.
uint64_t region_begin_scope(const char *name);

// The same, with the "FILE:LINE" of the call.
void region_begin_at(const char *name, const char *where);
uint64_t region_begin_scope_at(const char *name, const char *where);

#endif
