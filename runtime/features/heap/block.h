// Remembers, by address, whose each heap block is, so that any thread can free it. Blocks carry no
// header: they stay as their allocator made them. Only the thread that owns a block may touch its
// record, so nothing is locked. Signal-safe.
#ifndef PROF_BLOCK_H
#define PROF_BLOCK_H

#include "features/heap/heap_count.h"

struct block {
  struct count *count; // null for no block
  uint64_t bytes, era;
};

// A radix tree over 48-bit addresses, with a record for every 16 bytes. Its pages are mapped as
// they are touched, so it is never much larger than the heap itself. Some allocators put their
// smallest blocks 8 bytes apart, so addresses with that bit have the second half of the root.
enum { BLOCK_GRAIN_BITS = 4, BLOCK_LEAF_BITS = 17, BLOCK_BRANCH_BITS = 14, BLOCK_ROOT_BITS = 13 };

// A miss in this table is the greatest cost of counting, so a record is one word. From the top, it
// has the low half of the era, the size, and the count's number. A size that does not fit is in the
// same place in the second half of the leaf.
enum {
  BLOCK_NUMBER_BITS = 20,
  BLOCK_LARGE = (1 << (32 - BLOCK_NUMBER_BITS)) - 1,
  BLOCK_LEAF_RECORDS = 1 << BLOCK_LEAF_BITS
};
struct block_record {
  uint64_t word;
};

extern struct count **block_counts __attribute__((visibility("hidden"))); // by number
extern struct block_record **block_root[2 << BLOCK_ROOT_BITS] __attribute__((visibility("hidden")));

static inline size_t block_branch_number(const void *address) {
  uintptr_t top = (uintptr_t)address >> (BLOCK_GRAIN_BITS + BLOCK_LEAF_BITS + BLOCK_BRANCH_BITS);
  return (top % (1 << BLOCK_ROOT_BITS)) | ((uintptr_t)address / 8 % 2) << BLOCK_ROOT_BITS;
}

// Null where no block has been near that address.
static inline struct block_record *block_find(const void *address) {
  uintptr_t grain = (uintptr_t)address >> BLOCK_GRAIN_BITS;
  uintptr_t leaf_number = grain >> BLOCK_LEAF_BITS;
  struct block_record **branch = ACQUIRE(block_root[block_branch_number(address)]);
  struct block_record *leaf = branch ? ACQUIRE(branch[leaf_number % (1 << BLOCK_BRANCH_BITS)]) : 0;
  return leaf ? &leaf[grain % BLOCK_LEAF_RECORDS] : 0;
}

// Null, with a warning, at the limit or without memory.
struct block_record *block_make_record(const void *address);

// Call it before putting blocks of that count and era. False without memory.
bool block_expect(struct count *count, uint64_t era);

// Blocks tend to come and go with their neighbours. A prefetch never faults, so the record may be
// null or at the edge of a leaf.
static inline void block_prefetch_around(const struct block_record *record) {
  // NOLINTBEGIN(performance-no-int-to-ptr)
  __builtin_prefetch((void *)((uintptr_t)record - 64), 1);
  __builtin_prefetch((void *)((uintptr_t)record + 64), 1);
  // NOLINTEND(performance-no-int-to-ptr)
}

static inline void block_put(struct block_record *record, struct block block) {
  if (UNLIKELY(block.bytes >= BLOCK_LARGE)) {
    STORE(record[BLOCK_LEAF_RECORDS].word, block.bytes);
    block.bytes = BLOCK_LARGE;
  }
  STORE(record->word, block.era << 32 | block.bytes << BLOCK_NUMBER_BITS |
                          LOAD(heap_row_of(block.count)->blocks.number));
}

static inline bool block_is_there(const struct block_record *record) {
  return LOAD(record->word) != 0;
}

// Empties a record, which may be null. The era is taken to be the newest that fits.
static inline struct block block_take(struct block_record *record) {
  uint64_t word = record ? LOAD(record->word) : 0;
  if (!word)
    return (struct block){0};
  STORE(record->word, 0);
  struct count **counts = LOAD(block_counts);
  struct count *count = LOAD(counts[word % (1 << BLOCK_NUMBER_BITS)]);
  uint64_t bytes = (uint32_t)word >> BLOCK_NUMBER_BITS;
  if (UNLIKELY(bytes == BLOCK_LARGE))
    bytes = LOAD(record[BLOCK_LEAF_RECORDS].word);
  uint64_t newest_era = LOAD(heap_row_of(count)->blocks.newest_era);
  return (struct block){count, bytes, newest_era - (uint32_t)(newest_era - (word >> 32))};
}

#endif
