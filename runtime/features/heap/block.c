#include "features/heap/block.h"

#include "base/platform.h"
#include "base/warning.h"

enum { MOST_PARTS = 1 << 14 }; // a leaf covers 2 MiB, so up to 32 GiB of addresses

struct block_record **block_root[1 << BLOCK_ROOT_BITS];
struct count **block_counts;
static uint32_t part_count;

static void *part_in(void **slot, size_t bytes) {
  void *part = ACQUIRE(*slot);
  if (part)
    return part;
  void *fresh = LOAD(part_count) < MOST_PARTS ? platform_map(bytes) : NULL;
  if (!fresh) {
    warning_raise(WARNING_NO_MEMORY, NULL);
    return NULL;
  }
  if (!COMPARE_SWAP(*slot, part, fresh)) {
    platform_unmap(fresh, bytes);
    return part;
  }
  FETCH_ADD(part_count, 1);
  return fresh;
}

struct block_record *block_make_record(const void *address) {
  uintptr_t leaf_number = (uintptr_t)address >> (BLOCK_GRAIN_BITS + BLOCK_LEAF_BITS);
  uintptr_t branch_number = (leaf_number >> BLOCK_BRANCH_BITS) % (1 << BLOCK_ROOT_BITS);
  void **branch =
      (void **)part_in((void **)&block_root[branch_number], sizeof(void *) << BLOCK_BRANCH_BITS);
  if (branch)
    part_in(&branch[leaf_number % (1 << BLOCK_BRANCH_BITS)],
            2 * sizeof(struct block_record) * BLOCK_LEAF_RECORDS);
  return block_find(address);
}

bool block_expect(struct count *count, uint64_t era) {
  struct count **counts =
      (struct count **)part_in((void **)&block_counts, sizeof(void *) << COUNT_NUMBER_BITS);
  if (!counts)
    return false;
  if (!LOAD(counts[count->number]))
    STORE(counts[count->number], count);
  uint64_t seen = LOAD(count->newest_era);
  while (seen < era && !COMPARE_SWAP(count->newest_era, seen, era)) {
  }
  return true;
}
