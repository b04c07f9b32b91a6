#include "base/arena.h"

#include "base/atomic.h"
#include "base/platform.h"
#include "base/warning.h"

enum { CHUNK_BYTES = 1 << 20, SMALLEST_ALIGNMENT = 16 };
static const size_t most_bytes = (size_t)1 << 30;

struct chunk {
  size_t used;
};

long arena_allowance = -1;
static struct chunk *current;
static size_t mapped_bytes;

static void *map(size_t bytes) {
  void *memory = LOAD(mapped_bytes) + bytes <= most_bytes ? platform_map(bytes) : NULL;
  if (memory)
    FETCH_ADD(mapped_bytes, bytes);
  return memory;
}

static void *carve(struct chunk *chunk, size_t bytes) {
  size_t alignment = bytes % CACHE_LINE ? SMALLEST_ALIGNMENT : CACHE_LINE;
  size_t used = LOAD(chunk->used);
  for (;;) {
    size_t start = (used + alignment - 1) & ~(alignment - 1);
    if (start + bytes > CHUNK_BYTES)
      return NULL;
    if (COMPARE_SWAP(chunk->used, used, start + bytes))
      return (char *)chunk + start;
  }
}

static void *allocate(size_t bytes) {
  if (bytes > CHUNK_BYTES / 8)
    return map(bytes);
  for (struct chunk *chunk = ACQUIRE(current);;) {
    void *memory = chunk ? carve(chunk, bytes) : NULL;
    if (memory)
      return memory;
    struct chunk *fresh = map(CHUNK_BYTES);
    if (!fresh)
      return NULL;
    STORE(fresh->used, sizeof *fresh);
    if (COMPARE_SWAP(current, chunk, fresh)) {
      chunk = fresh;
    } else {
      platform_unmap(fresh, CHUNK_BYTES);
      FETCH_ADD(mapped_bytes, -(size_t)CHUNK_BYTES);
    }
  }
}

void *arena_allocate(size_t bytes) {
  long allowance = LOAD(arena_allowance);
  if (allowance > 0)
    STORE(arena_allowance, allowance - 1);
  void *memory = allowance ? allocate(bytes) : NULL;
  if (!memory)
    warning_raise(WARNING_NO_MEMORY, NULL);
  return memory;
}
