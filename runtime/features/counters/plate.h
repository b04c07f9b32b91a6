// Plates, on which code built with `counters` counts; counter_abi.h has that side.
//
// A thread arms a plate when its code first asks for it, which ties the plate to the sums of the
// place where the thread is. Whenever its job or context changes, it moves what its plates have
// counted to those sums and disarms them. Slots only ever grow, so the collector can move counts as
// well, with no lock. Every function is signal-safe and lock-free, and nothing here is ever freed.
#ifndef PROF_PLATE_H
#define PROF_PLATE_H

#include <stdbool.h>

#include "abi/counter_abi.h"
#include "core/call_tree.h"

struct thread;

// What instrumented code sees of a plate.
struct plate_face {
  uint64_t tag; // 0 unless it is armed
  uint64_t slots[];
};

struct plate {
  struct entry entry;
  struct plate *next, *next_armed;
  const struct prof_weights *weights;
  struct sum *sum;               // null unless it is armed
  uint64_t armings;              // so far
  uint64_t moved[PROF_COUNTERS]; // of the totals that its slots stand for
  struct plate_face *face;
};

// Distances from the cache itself to faces, so that all zeros is an empty cache.
struct plate_cache {
  intptr_t distances[(PROF_PLATE_CACHE_MASK / sizeof(intptr_t)) + 1];
};
extern struct plate_cache plate_no_cache __attribute__((visibility("hidden")));

static inline bool site_is_weights(const struct prof_site *site) {
  return (site->line_and_kind & 0xff) == PROF_SITE_WEIGHTS;
}

static inline void plate_put_in_cache(struct plate_cache *cache, const struct plate *plate,
                                      const struct node *token) {
  uintptr_t offset = ((uintptr_t)token + plate->weights->site.key_top) & PROF_PLATE_CACHE_MASK;
  STORE(cache->distances[offset / sizeof(intptr_t)], (intptr_t)plate->face - (intptr_t)cache);
}

// For a plate that is armed and has lost its place in the cache to another; otherwise null.
static inline struct plate_face *plate_find(struct plate_cache *cache, const struct node *token,
                                            const struct prof_site *weights) {
  const struct plate *plate = registry_find(KEY(cache, token, site_identity(weights)));
  if (!plate || !LOAD(plate->face->tag))
    return NULL;
  plate_put_in_cache(cache, plate, token);
  return plate->face;
}

// Never null: where nothing can be counted, it is a face that nobody reads.
struct plate_face *plate_arm(struct node *token, const struct prof_site *weights);

// For the calling thread, which holds its thread_lock.
void plates_disarm(struct thread *thread);

// For a thread that is about to give up its record.
void plates_withdraw(void);

// Moves what all threads have counted so far. While profiling is stopped, that drops it.
void plates_collect(void);

#endif
