// What is counted of the heap: for each row its allocations and the bytes that they hold, and for
// each invocation the bytes that all its rows hold, whose peak is not the sum of theirs.
// Signal-safe and lock-free.
#ifndef PROF_HEAP_COUNT_H
#define PROF_HEAP_COUNT_H

#include "core/count.h"
#include "features/heap/level.h"

// The values of an invocation's count.
struct heap_whole {
  struct level level;
  struct thread *owner; // of this level and its rows': the first thread to allocate
};

// The values of a row's count.
struct heap_row {
  struct level level;
  uint64_t own_allocations; // by the owner
  struct heap_whole *whole;
  uint64_t allocations, bytes; // what is to be added to those, and to what the level has taken in
  struct block_owner {
    uint32_t number;     // unique; 0 until it has a block
    uint64_t newest_era; // of its blocks
  } blocks;              // see block.h
};

static inline struct heap_row *heap_row_of(const struct count *count) {
  return (struct heap_row *)count->values;
}

// The chain for a block that a thread allocates at a token, ready for heap_count_hold. Null without
// memory. `is_lasting` says whether it may serve for later blocks from there too.
struct count *heap_count_find(struct thread *thread, job_handle invocation, struct node *token,
                              uint64_t bytes, bool *is_lasting);

// Count one block, for a thread that is locked. A release takes the era of the kept count, and
// affects only the invocations that are still the ones that the block was held in.
static inline void heap_count_hold(const struct count *count, const struct thread *thread,
                                   uint64_t bytes) {
  for (; count; count = count->outer) {
    struct heap_row *row = heap_row_of(count);
    struct heap_whole *whole = LOAD(row->whole);
    bool is_owner = LOAD(whole->owner) == thread;
    level_hold(&row->level, is_owner, bytes);
    level_hold(&whole->level, is_owner, bytes);
    if (is_owner)
      OWNER_ADD(row->own_allocations, 1);
    else
      FETCH_ADD(row->allocations, 1);
  }
}

static inline __attribute__((always_inline)) void heap_count_release(const struct count *count,
                                                                     const struct thread *thread,
                                                                     uint64_t bytes, uint64_t era) {
  for (; count; count = count->outer) {
    if (!count_set_is_open_since(count->set, era))
      continue;
    struct heap_row *row = heap_row_of(count);
    struct heap_whole *whole = LOAD(row->whole);
    bool is_owner = thread && LOAD(whole->owner) == thread;
    level_release(&row->level, is_owner, bytes);
    level_release(&whole->level, is_owner, bytes);
  }
}

// What a set has counted so far. It may be null.
struct profile_heap heap_count_totals(const struct count_set *set);

// How many bytes the process holds; it may read as negative after a reset.
int64_t heap_count_held_bytes(void);

#endif
