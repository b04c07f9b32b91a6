// The sampler's memory for the log. It never comes from malloc: the program may have one of its own
// that is not ready for a second thread. Call these with the collector's lock.
#ifndef PROF_TRACE_MEMORY_H
#define PROF_TRACE_MEMORY_H

#include <stddef.h>

// Zeroed. Null without memory.
void *trace_allocate(size_t bytes);
void trace_free(void *memory, size_t bytes);

#endif
