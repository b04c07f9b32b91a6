#include "sampler/pool.h"

#include <string.h>

#include "base/arena.h"

struct block {
  struct block *next;
};

static struct block *free_blocks[64]; // of 2^index bytes

static int size_class(size_t bytes) {
  return 64 - __builtin_clzll((bytes - 1) | (CACHE_LINE - 1));
}

void *pool_allocate(size_t bytes) {
  int index = size_class(bytes);
  struct block *block = free_blocks[index];
  if (!block)
    return arena_allocate((size_t)1 << index);
  free_blocks[index] = block->next;
  return memset(block, 0, bytes < sizeof *block ? sizeof *block : bytes);
}

void pool_free(void *memory, size_t bytes) {
  struct block *block = memory;
  if (!block)
    return;
  block->next = free_blocks[size_class(bytes)];
  free_blocks[size_class(bytes)] = block;
}

bool pool_grow(void **items, size_t *capacity, size_t item_bytes) {
  size_t room = *capacity ? 2 * *capacity : 4;
  void *larger = pool_allocate(room * item_bytes);
  if (!larger)
    return false;
  if (*items)
    memcpy(larger, *items, *capacity * item_bytes);
  pool_free(*items, *capacity * item_bytes);
  *items = larger;
  *capacity = room;
  return true;
}
