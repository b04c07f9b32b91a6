// Reusable memory for the collector, which keeps away from malloc: the host's own may be
// instrumented, or not expect a second thread. Call with the collector's lock held.
#ifndef PROF_POOL_H
#define PROF_POOL_H

#include <stddef.h>

// Zeroed. Null, with a warning, without memory.
void *pool_allocate(size_t bytes);
void pool_free(void *memory, size_t bytes);

#endif
