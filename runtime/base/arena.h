// Memory that is never given back. Any thread may call, from a signal handler or inside malloc.
#ifndef PROF_ARENA_H
#define PROF_ARENA_H

#include <stddef.h>

enum { CACHE_LINE = 64 };

// Zeroed, and aligned to a cache line if the size is a multiple of one. When there is no memory
// it raises a warning and returns null.
void *arena_allocate(size_t bytes);

// How many more allocations may succeed; negative for no limit. Tests use it to inject failures.
extern long arena_allowance;

#endif
