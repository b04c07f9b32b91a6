// The one hash table, which makes things unique: labels, tree edges, contexts, rows and counts.
// It takes no lock and entries are never removed, so any thread may call, from a signal handler.
#ifndef PROF_REGISTRY_H
#define PROF_REGISTRY_H

#include <stddef.h>
#include <stdint.h>

#include "base/atomic.h"

// The third word of a key, for those that need only two. No pointer has such a value.
enum registry_tag { TAG_LABEL, TAG_EDGE, TAG_ROW, TAG_PIPELINE, TAG_STATS, TAG_STAND_IN };

struct key {
  uint64_t first, second, third;
};
#define KEY(a, b, c) ((struct key){(uint64_t)(a), (uint64_t)(b), (uint64_t)(c)})

// The first member of whatever is registered.
struct entry {
  struct entry *next;
  struct key key;
};

enum { REGISTRY_BITS = 16 };
extern struct entry *registry_buckets[1 << REGISTRY_BITS] __attribute__((visibility("hidden")));

static inline struct entry **registry_bucket(struct key key) {
  uint64_t hash = (key.first + (key.second * 31) + (key.third * 961)) * 0x9e3779b97f4a7c15U;
  return &registry_buckets[hash >> (64 - REGISTRY_BITS)];
}

static inline void *registry_search(struct entry *entry, struct key key) {
  while (entry && (entry->key.first != key.first || entry->key.second != key.second ||
                   entry->key.third != key.third))
    entry = entry->next;
  return entry;
}

static inline void *registry_find(struct key key) {
  return registry_search(ACQUIRE(*registry_bucket(key)), key);
}

// Publishes a finished object. Returns it, or the one that another thread added first.
void *registry_add(struct entry *entry, struct key key);

#endif
