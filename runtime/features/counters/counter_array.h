// The arrays in which code built with `counters` counts; counter_abi.h has that side.
//
// A thread arms an array when its code first asks for it. Before its job or context changes, it
// flushes what its armed arrays have counted to the counts of the place where it is, and disarms
// them. Slots only ever grow, so the collector can flush as well, with no lock. Every function is
// signal-safe and lock-free, and nothing here is ever freed.
#ifndef PROF_COUNTER_ARRAY_H
#define PROF_COUNTER_ARRAY_H

#include <stdbool.h>

#include "abi/counter_abi.h"
#include "core/call_tree.h"
#include "core/thread.h"

// What instrumented code sees of an array.
struct counter_slots {
  uint64_t tag; // 0 unless it is armed
  uint64_t runs[];
};

// Its slots follow it.
struct counter_array {
  struct node *token;
  const struct prof_weights *weights;
  struct counter_array *next_armed;
  struct count *count;             // that it last flushed to
  uint64_t flushed[PROF_COUNTERS]; // of the totals that its slots stand for
};

// All of a thread's arrays: open addressing, never more than half full.
struct counter_table {
  uint32_t mask, count;
  struct counter_array *arrays[];
};

// Distances from the cache itself to slots, so that all zeros is an empty cache.
struct counter_cache {
  intptr_t distances[(PROF_COUNTER_CACHE_MASK / sizeof(intptr_t)) + 1];
  struct counter_table *table;
};
// What a thread's record holds for the counters. The collector reads all but the cache.
struct counter_thread {
  struct counter_cache *cache; // null until it runs code with `counters`
  struct counter_array *armed;
  struct count_set *set; // where those count; retained while there are any
  const struct context *context;
  uint32_t version; // odd while they are being disarmed
};

static inline bool site_is_weights(const struct prof_site *site) {
  return (site->line_and_kind & 0xff) == PROF_SITE_WEIGHTS;
}

static inline struct counter_slots *counter_slots_of(const struct counter_array *array) {
  return (struct counter_slots *)(array + 1);
}

// Where an array is in a table, or where it would go.
static inline struct counter_array **counter_table_place(struct counter_table *table,
                                                         const struct node *token,
                                                         const struct prof_site *weights) {
  uint64_t identity = site_identity(weights);
  for (uint64_t i = (((uintptr_t)token ^ identity) * 0x9e3779b97f4a7c15U) >> 32;; i++) {
    struct counter_array **place = &table->arrays[i & table->mask];
    if (!*place ||
        ((*place)->token == token && site_identity(&(*place)->weights->site) == identity))
      return place;
  }
}

static inline struct counter_slots *counter_cache_put(struct counter_cache *cache,
                                                      const struct counter_array *array) {
  uintptr_t offset =
      ((uintptr_t)array->token + array->weights->site.key_top) & PROF_COUNTER_CACHE_MASK;
  struct counter_slots *slots = counter_slots_of(array);
  STORE(cache->distances[offset / sizeof(intptr_t)], (intptr_t)slots - (intptr_t)cache);
  return slots;
}

// For an array that is armed and has lost its place in the cache to another; otherwise null.
static inline struct counter_slots *counter_array_find(struct counter_cache *cache,
                                                       const struct node *token,
                                                       const struct prof_site *weights) {
  struct counter_table *table = ACQUIRE(cache->table);
  const struct counter_array *array = table ? *counter_table_place(table, token, weights) : NULL;
  return array && LOAD(counter_slots_of(array)->tag) ? counter_cache_put(cache, array) : NULL;
}

// Never null: where nothing can be counted, these are slots that nobody reads.
struct counter_slots *counter_array_arm(struct node *token, const struct prof_site *weights);

// For the calling thread, which holds its thread_lock.
void counter_arrays_disarm(struct thread *thread);

// For a thread that is about to give up its record.
void counter_arrays_withdraw(void);

// Flushes what all threads have counted so far. While profiling is stopped, that drops it.
void counter_arrays_collect(void);

extern struct feature counters_feature __attribute__((visibility("hidden")));

static inline struct counter_thread *counters_of(const struct thread *thread) {
  return FEATURE_STATE(counters_feature, IN_THREAD, thread);
}

#endif
