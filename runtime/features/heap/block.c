#include "features/heap/block.h"

#include "base/platform.h"
#include "base/warning.h"

enum { MOST_PARTS = 1 << 14 }; // a leaf covers 2 MiB, so up to 32 GiB of addresses

struct block_record **block_root[2 << BLOCK_ROOT_BITS];
struct count **block_counts;
static uint32_t part_count, last_number;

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
  uintptr_t branch_number = block_branch_number(address);
  void **branch =
      (void **)part_in((void **)&block_root[branch_number], sizeof(void *) << BLOCK_BRANCH_BITS);
  if (branch)
    part_in(&branch[leaf_number % (1 << BLOCK_BRANCH_BITS)],
            2 * sizeof(struct block_record) * BLOCK_LEAF_RECORDS);
  return block_find(address);
}

bool block_expect(struct count *count, uint64_t era) {
  struct count **counts =
      (struct count **)part_in((void **)&block_counts, sizeof(void *) << BLOCK_NUMBER_BITS);
  if (!counts)
    return false;
  struct block_owner *owner = &heap_row_of(count)->blocks;
  uint32_t none = 0;
  if (!ACQUIRE(owner->number)) {
    uint32_t number = LOAD(last_number) >> BLOCK_NUMBER_BITS ? 0 : FETCH_ADD(last_number, 1) + 1;
    if (!number || number >> BLOCK_NUMBER_BITS) {
      warning_raise(WARNING_NO_MEMORY, NULL);
      return false;
    }
    STORE(counts[number], count);
    COMPARE_SWAP(owner->number, none, number);
  }
  uint64_t seen = LOAD(owner->newest_era);
  while (seen < era && !COMPARE_SWAP(owner->newest_era, seen, era)) {
  }
  return true;
}
