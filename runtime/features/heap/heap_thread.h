// What a thread's record holds for the heap.
#ifndef PROF_HEAP_THREAD_H
#define PROF_HEAP_THREAD_H

#include <stdint.h>

#include "core/thread.h"

struct heap_thread {
  struct heap_memo *memos; // null until it allocates; see heap.c
  uint32_t allocations;    // so far: tells when one allocator has called another
};

extern struct feature heap_feature __attribute__((visibility("hidden")));

static inline struct heap_thread *heap_of(const struct thread *thread) {
  return FEATURE_STATE(heap_feature, IN_THREAD, thread);
}

#endif
