// A block's record gives back its exact size, however large, and its era, also once the eras have
// outgrown the bits that a record has for them. Blocks may be as little as 8 bytes apart.
#include "base/arena.h"
#include "check.h"
#include "features/heap/block.h"

static _Alignas(16) char heap[32];

static void check_round_trip(struct count *count, uint64_t bytes, uint64_t era, uint64_t later) {
  struct block_record *record = block_make_record(heap);
  struct block_record *neighbour = block_make_record(heap + (bytes % 2 ? 16 : 8));
  CHECK(block_expect(count, era));
  block_put(record, (struct block){count, bytes, era});
  CHECK(block_expect(count, later));
  block_put(neighbour, (struct block){count, bytes + 1, later});
  struct block block = block_take(record);
  CHECK(block.count == count);
  CHECK_EQ(block.bytes, bytes);
  CHECK_EQ(block.era, era);
  CHECK(!block_take(record).count);
  block = block_take(neighbour);
  CHECK_EQ(block.bytes, bytes + 1);
  CHECK_EQ(block.era, later);
}

int main(void) {
  struct count *first = arena_allocate(sizeof *first + ((size_t)2 * CACHE_LINE));
  struct count *last = arena_allocate(sizeof *last + ((size_t)2 * CACHE_LINE));
  const uint64_t sizes[] = {0, BLOCK_LARGE - 2, BLOCK_LARGE - 1, BLOCK_LARGE, UINT64_C(1) << 45};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    check_round_trip(first, sizes[i], 1, 1);
    uint64_t wrap = (uint64_t)(i + 1) << 32;
    check_round_trip(last, sizes[i], wrap - 3, wrap + 5);
  }
}
