#include "learn/store.h"

#include "support/failure.h"

#include <stdlib.h>
#include <string.h>

static void **blocks;
static size_t block_count;

void *store_adopt(void *block) {
  blocks = must_extend(blocks, block_count, sizeof *blocks);
  return blocks[block_count++] = block;
}

void *store_allocate(size_t count, size_t size) {
  return store_adopt(must_allocate(count, size));
}

char *store_copy(const char *text) {
  return store_adopt(must_copy(text));
}

size_t store_mark(void) {
  return block_count;
}

void store_drop(size_t from, size_t to) {
  if (from == to)
    return;
  for (size_t i = from; i < to; i++)
    free(blocks[i]);
  memmove(blocks + from, blocks + to, (block_count - to) * sizeof *blocks);
  block_count -= to - from;
}

void store_release(void) {
  store_drop(0, block_count);
  free(blocks);
  blocks = NULL;
}
