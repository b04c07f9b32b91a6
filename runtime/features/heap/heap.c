#include "features/heap/heap.h"

#include <string.h>

#include "abi/allocator_calls.h"
#include "base/arena.h"
#include "features/heap/block.h"
#include "features/heap/heap_thread.h"

// No allocator takes more than three words, and those are in registers whether it takes them or
// not.
typedef void *allocator_function(void *, void *, void *);

struct call {
  allocator_function *function;
  struct node *caller;
  uint32_t allocations; // the thread's, before the call
};

// The count that a thread last used at a place. Until it moves, its invocation is the same.
struct heap_memo {
  _Alignas(CACHE_LINE) const struct node *caller;
  const struct context *context;
  uint32_t version;
  struct kept_count kept;
  job_handle invocation;
};
enum { MEMO_BITS = 8 };

// As divert_take, but the thread stays locked. If the allocator throws, whoever catches it resets
// the token.
static inline struct call enter_locked(const struct thread *thread) {
  const struct diversion *diversion = &thread->diversion;
  struct call call = {(allocator_function *)diversion->function, this_thread.token,
                      heap_of(thread)->allocations};
  struct prof_node_head *row =
      ACQUIRE(call.caller->head.slots[prof_first_slot(site_identity(diversion->site))]);
  if (row->key != diversion->site->key)
    row = &tree_child_at(call.caller, diversion->site)->head;
  thread_set_token((struct node *)row);
  return call;
}

static inline struct call enter(void) {
  struct thread *thread = this_thread.record;
  struct call call = enter_locked(thread);
  thread_unlock(thread);
  return call;
}

static inline void *leave(const struct call *call, void *result) {
  thread_set_token(call->caller);
  return result;
}

static inline __attribute__((always_inline)) void let_go(const struct thread *locked,
                                                         struct block block) {
  heap_count_release(block.count, locked, block.bytes, block.era);
}

// A thread that cannot be locked acts as any other than a level's owner.
static inline void let_go_unlocked(struct block block) {
  struct thread *thread = thread_lock();
  let_go(thread, block);
  if (thread)
    thread_unlock(thread);
}

static inline struct heap_memo *memo_of(const struct thread *thread, const struct node *caller) {
  return &heap_of(thread)->memos[((uintptr_t)caller * 0x9e3779b97f4a7c15U) >> (64 - MEMO_BITS)];
}

static inline bool is_for(const struct heap_memo *memo, const struct thread *thread,
                          const struct node *caller) {
  return memo->caller == caller && memo->context == thread->context &&
         count_is_current(&memo->kept);
}

static __attribute__((noinline)) const struct kept_count *
find_count(struct thread *thread, struct node *caller, uint64_t bytes) {
  if (timeline_is_stopped())
    return NULL;
  if (!heap_of(thread)->memos &&
      !(heap_of(thread)->memos = arena_allocate(sizeof *heap_of(thread)->memos << MEMO_BITS)))
    return NULL;
  struct heap_memo *memo = memo_of(thread, caller);
  job_handle invocation = job_invocation(thread->job);
  if (memo->invocation != invocation || !is_for(memo, thread, caller)) {
    bool is_lasting = false;
    struct kept_count kept =
        count_keep(heap_count_find(thread, invocation, caller, bytes, &is_lasting));
    if (!kept.count || !block_expect(kept.count, kept.era))
      return NULL;
    *memo = (struct heap_memo){is_lasting ? caller : NULL, thread->context, 0, kept, invocation};
  }
  memo->version = thread->version;
  return &memo->kept;
}

static inline const struct kept_count *count_for(struct thread *thread, struct node *caller,
                                                 uint64_t bytes) {
  const struct heap_memo *memo = heap_of(thread)->memos ? memo_of(thread, caller) : NULL;
  bool is_known = memo && memo->version == thread->version && is_for(memo, thread, caller);
  return is_known ? &memo->kept : find_count(thread, caller, bytes);
}

// A block that is still on record at a new one's address was freed by code without the option.
static __attribute__((noinline)) struct block_record *clear_record(const struct thread *locked,
                                                                   const void *address) {
  struct block_record *record = block_find(address);
  let_go(locked, block_take(record));
  return record ? record : block_make_record(address);
}

// An instrumented `operator new` that calls malloc has had its block counted there.
static inline __attribute__((always_inline)) void hold(const struct call *call, const void *address,
                                                       uint64_t bytes) {
  struct thread *thread = address ? thread_lock() : NULL;
  if (!thread)
    return;
  const struct kept_count *kept = heap_of(thread)->allocations++ == call->allocations
                                      ? count_for(thread, call->caller, bytes)
                                      : NULL;
  if (kept) {
    struct block_record *record = block_find(address);
    block_prefetch_around(record);
    if (!record || block_is_there(record))
      record = clear_record(thread, address);
    struct block block = {kept->count, bytes, kept->era};
    heap_count_hold(block.count, thread, bytes);
    if (record)
      block_put(record, block);
    else
      let_go(thread, block);
  }
  thread_unlock(thread);
}

// Stand-ins share these two, since each copy of `hold` takes a kilobyte.
static __attribute__((noinline)) void *hold_and_leave(const struct call *call, const void *address,
                                                      uint64_t bytes, void *result) {
  hold(call, address, bytes);
  return leave(call, result);
}

static __attribute__((noinline)) void *allocate_bytes(void *a, void *b, void *c, uint64_t bytes) {
  struct call call = enter();
  void *address = call.function(a, b, c);
  hold(&call, address, bytes);
  return leave(&call, address);
}

static void *allocate(void *size, void *b, void *c) {
  return allocate_bytes(size, b, c, (uintptr_t)size);
}

static void *allocate_by_second(void *a, void *size, void *c) {
  return allocate_bytes(a, size, c, (uintptr_t)size);
}

static void *allocate_array(void *count, void *size, void *c) {
  return allocate_bytes(count, size, c, (uintptr_t)count * (uintptr_t)size);
}

static void *allocate_through_pointer(void *place, void *alignment, void *size) {
  struct call call = enter();
  void *error = call.function(place, alignment, size);
  void *address = (uint32_t)(uintptr_t)error ? NULL : *(void **)place;
  return hold_and_leave(&call, address, (uintptr_t)size, error);
}

static void *duplicate(void *a, void *b, void *c) {
  struct call call = enter();
  char *text = call.function(a, b, c);
  return hold_and_leave(&call, text, text ? strlen(text) + 1 : 0, text);
}

// The record is taken first: once the block is free, another thread may get its address.
static inline void *release_block(void *a, void *b, void *c, const void *address) {
  struct thread *thread = this_thread.record;
  struct call call = enter_locked(thread);
  struct block_record *record = block_find(address);
  block_prefetch_around(record);
  let_go(thread, block_take(record));
  thread_unlock(thread);
  return leave(&call, call.function(a, b, c));
}

static void *release(void *address, void *b, void *c) {
  return release_block(address, b, c, address);
}

static void *release_second(void *a, void *address, void *c) {
  return release_block(a, address, c, address);
}

// Null is a failure that leaves the block as it was, unless nothing was asked for.
static void *resize(void *old, void *b, void *c, uint64_t factor) {
  struct call call = enter();
  struct block_record *record = block_find(old);
  struct block block = block_take(record);
  void *address = call.function(old, b, c);
  if (address || !b || !factor)
    let_go_unlocked(block);
  else if (block.count)
    block_put(record, block);
  hold(&call, address, (uintptr_t)b * factor);
  return leave(&call, address);
}

static void *reallocate(void *old, void *size, void *c) {
  return resize(old, size, c, 1);
}

static void *reallocate_array(void *old, void *count, void *size) {
  return resize(old, count, size, (uintptr_t)size);
}

#define STAND_IN(symbol, row, function) {symbol, (void *)(function), NULL},
const struct stand_in heap_stand_ins[] = {ALLOCATOR_CALLS(STAND_IN){0}};
