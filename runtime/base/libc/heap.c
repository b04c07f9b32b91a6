// A heap for reports and settings, which are built of many small blocks and freed together.
//
// A small block is rounded up to a power of two, carved from a chunk and reused through its size's
// free list. A large one has a mapping to itself. Not signal-safe; hot paths use the arena.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/atomic.h"
#include "base/libc/own.h"
#include "base/platform.h"

DECLARE_HOST(malloc);
DECLARE_HOST(realloc);
DECLARE_HOST(free);

enum { SMALLEST_LOG = 5, LARGEST_LOG = 15, FIRST_CHUNK_BYTES = 2 << LARGEST_LOG };

struct mapping {
  struct mapping *next;
  size_t bytes;
};

struct block {
  struct block *next_free;
  size_t bytes; // with this header
};

// ThreadSanitizer sees the runtime's calls to memcpy, but not its atomics. A mutex shows it that a
// reused block was handed over.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct heap {
  struct mapping *mappings;
  struct block *free_lists[LARGEST_LOG + 1];
  char *unused, *end; // of the newest chunk
  size_t chunk_bytes;
} heap;

static void *map(size_t bytes) {
  struct mapping *mapping = platform_map(sizeof *mapping + bytes);
  if (!mapping)
    return NULL;
  *mapping = (struct mapping){heap.mappings, sizeof *mapping + bytes};
  RELEASE(heap.mappings, mapping); // whole before it is listed, for the child of a fork
  return mapping + 1;
}

// The link to the mapping that holds an address, or null. Chunks grow, so the list is short.
static struct mapping **find(const void *memory) {
  for (struct mapping **link = &heap.mappings; *link; link = &(*link)->next)
    if ((uintptr_t)memory - (uintptr_t)*link < (*link)->bytes)
      return link;
  return NULL;
}

static int log_of(size_t bytes) {
  return bytes <= 1U << SMALLEST_LOG ? SMALLEST_LOG : 64 - __builtin_clzll(bytes - 1);
}

static struct block *take_small(int log) {
  struct block *block = heap.free_lists[log];
  if (block) {
    heap.free_lists[log] = block->next_free;
    return block;
  }
  size_t bytes = (size_t)1 << log;
  if ((uintptr_t)heap.end - (uintptr_t)heap.unused < bytes) {
    size_t chunk_bytes = heap.chunk_bytes ? 2 * heap.chunk_bytes : FIRST_CHUNK_BYTES;
    char *chunk = map(chunk_bytes);
    if (!chunk)
      return NULL;
    heap.unused = chunk;
    heap.end = chunk + chunk_bytes;
    heap.chunk_bytes = chunk_bytes;
  }
  heap.unused += bytes;
  return (struct block *)(heap.unused - bytes);
}

static bool is_small(size_t bytes) {
  return bytes <= 1U << LARGEST_LOG;
}

void *OWN(malloc)(size_t wanted) {
  struct block *block = NULL;
  size_t bytes = sizeof *block + wanted;
  if (wanted <= PTRDIFF_MAX) {
    bytes = is_small(bytes) ? (size_t)1 << log_of(bytes) : bytes;
    pthread_mutex_lock(&lock);
    block = is_small(bytes) ? take_small(log_of(bytes)) : map(bytes);
    pthread_mutex_unlock(&lock);
  }
  if (!block) {
    errno = ENOMEM;
    return NULL;
  }
  block->bytes = bytes;
  return block + 1;
}

// A block that is not from here was made by a library, such as a demangled name, and goes back.
void OWN(free)(void *memory) {
  if (!memory)
    return;
  pthread_mutex_lock(&lock);
  struct mapping **link = find(memory);
  struct block *block = (struct block *)memory - 1;
  if (link && is_small(block->bytes)) {
    block->next_free = heap.free_lists[log_of(block->bytes)];
    heap.free_lists[log_of(block->bytes)] = block;
  } else if (link) {
    struct mapping *mapping = *link;
    *link = mapping->next;
    platform_unmap(mapping, mapping->bytes);
  }
  pthread_mutex_unlock(&lock);
  if (!link)
    HOST(free)(memory);
}

void *OWN(realloc)(void *memory, size_t bytes) {
  if (!memory)
    return OWN(malloc)(bytes);
  pthread_mutex_lock(&lock);
  bool is_own = find(memory) != NULL;
  pthread_mutex_unlock(&lock);
  if (!is_own)
    return HOST(realloc)(memory, bytes);
  size_t room = ((struct block *)memory)[-1].bytes - sizeof(struct block);
  if (bytes <= room)
    return memory;
  void *larger = OWN(malloc)(bytes < 2 * room ? 2 * room : bytes);
  if (larger) {
    memcpy(larger, memory, room);
    OWN(free)(memory);
  }
  return larger;
}

void *OWN(reallocarray)(void *memory, size_t count, size_t size) {
  size_t bytes;
  return OWN(realloc)(memory, __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes);
}

void *OWN(calloc)(size_t count, size_t size) {
  struct block *memory = OWN(reallocarray)(NULL, count, size);
  if (memory && is_small(memory[-1].bytes)) // a new mapping is zero already
    memset(memory, 0, count * size);
  return memory;
}

char *OWN(strndup)(const char *text, size_t most) {
  size_t length = strnlen(text, most);
  char *copy = OWN(malloc)(length + 1);
  if (copy)
    *(char *)mempcpy(copy, text, length) = '\0';
  return copy;
}

char *OWN(strdup)(const char *text) {
  return OWN(strndup)(text, strlen(text));
}

void *OWN(platform_host_malloc)(size_t bytes) {
  return HOST(malloc)(bytes);
}

// Another thread may have been changing the free lists at the fork. Blocks in use are still good.
void OWN(platform_mend_heap)(void) {
  if (pthread_mutex_trylock(&lock) != 0)
    heap = (struct heap){.mappings = heap.mappings};
  lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}
