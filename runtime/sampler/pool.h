// Reusable memory for the collector, which keeps away from malloc: the host's own may be
// instrumented, or not expect a second thread. Call with the collector's lock held.
#ifndef PROF_POOL_H
#define PROF_POOL_H

#include <stdbool.h>
#include <stddef.h>

// Zeroed. Null, with a warning, without memory.
void *pool_allocate(size_t bytes);
void pool_free(void *memory, size_t bytes);

// Makes room for one more item in an array that holds `count`. False without memory.
#define POOL_RESERVE(items, capacity, count)                                                       \
  ((count) < (capacity) || pool_grow((void **)&(items), &(capacity), sizeof *(items)))
bool pool_grow(void **items, size_t *capacity, size_t item_bytes);

#endif
