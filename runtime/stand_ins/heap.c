#include "heap.h"

#include <string.h>

#include "allocator_calls.h"
#include "block.h"
#include "count.h"

struct allocator {
  int size_argument, count_argument;
};

// No allocator takes more than three words, and those are in registers whether it takes them or
// not.
typedef void *allocator_function(void *, void *, void *);

struct call {
  allocator_function *function;
  const struct allocator *allocator;
  struct node *caller;
  uint32_t allocations; // the thread's, before the call
};

// If the allocator throws, whoever catches it resets the token.
static inline struct call enter(void) {
  struct diversion diversion = divert_take();
  struct call call = {(allocator_function *)diversion.function, diversion.detail, this_thread.token,
                      this_thread.record->allocations};
  RELEASE(this_thread.token, tree_child_at(call.caller, diversion.site));
  return call;
}

static inline void *leave(const struct call *call, void *result) {
  RELEASE(this_thread.token, call->caller);
  return result;
}

static inline uint64_t bytes_asked(const struct call *call, void *a, void *b, void *c) {
  const uintptr_t arguments[] = {1, (uintptr_t)a, (uintptr_t)b, (uintptr_t)c};
  return arguments[call->allocator->size_argument + 1] *
         arguments[call->allocator->count_argument + 1];
}

static inline void let_go(struct block block) {
  if (block.count)
    count_release(block.count, block.bytes, block.era);
}

// An instrumented `operator new` that calls malloc has had its block counted there. A block that is
// still on record at the new one's address was freed by code without the option.
static inline void hold(const struct call *call, const void *address, uint64_t bytes) {
  struct thread *thread = this_thread.record;
  if (!address || !thread || thread->allocations++ != call->allocations)
    return;
  struct block_record *record = block_find(address);
  let_go(block_take(record));
  struct subject subject = {
      .kind = SUBJECT_HEAP, .token = call->caller, .context = thread->context};
  struct count *count = count_find(thread->job, &subject);
  if (!count)
    return;
  struct block block = {count, bytes, count_hold(count, bytes)};
  if (record || (record = block_make_record(address)))
    block_put(record, block);
  else
    let_go(block);
}

static void *allocate(void *a, void *b, void *c) {
  struct call call = enter();
  void *address = call.function(a, b, c);
  hold(&call, address, bytes_asked(&call, a, b, c));
  return leave(&call, address);
}

static void *allocate_through_pointer(void *place, void *b, void *c) {
  struct call call = enter();
  void *error = call.function(place, b, c);
  if (!(uint32_t)(uintptr_t)error)
    hold(&call, *(void **)place, bytes_asked(&call, place, b, c));
  return leave(&call, error);
}

static void *duplicate(void *a, void *b, void *c) {
  struct call call = enter();
  char *text = call.function(a, b, c);
  hold(&call, text, text ? strlen(text) + 1 : 0);
  return leave(&call, text);
}

// The record is taken first: once the block is free, another thread may get its address.
static void *release(void *address, void *b, void *c) {
  struct call call = enter();
  let_go(block_take(block_find(address)));
  return leave(&call, call.function(address, b, c));
}

// Null is a failure that leaves the block as it was, unless nothing was asked for.
static void *reallocate(void *old, void *b, void *c) {
  struct call call = enter();
  struct block_record *record = block_find(old);
  struct block block = block_take(record);
  void *address = call.function(old, b, c);
  bool asks_nothing = !b || (call.allocator->count_argument >= 0 && !c);
  if (address || asks_nothing)
    let_go(block);
  else if (block.count)
    block_put(record, block);
  hold(&call, address, bytes_asked(&call, old, b, c));
  return leave(&call, address);
}

#define STAND_IN(symbol, row, function, size, count)                                               \
  {symbol, (void *)(function), &(const struct allocator){size, count}},
const struct stand_in heap_stand_ins[] = {ALLOCATOR_CALLS(STAND_IN){0}};
