#include "features/trace/trace_memory.h"

#include "base/platform.h"
#include "sampler/pool.h"

// The pool keeps what it is given back.
enum { MOST_POOLED_BYTES = 32 << 10 };

void *trace_allocate(size_t bytes) {
  return bytes <= MOST_POOLED_BYTES ? pool_allocate(bytes) : platform_map(bytes);
}

void trace_free(void *memory, size_t bytes) {
  if (bytes > MOST_POOLED_BYTES)
    platform_unmap(memory, bytes);
  else if (memory)
    pool_free(memory, bytes);
}
