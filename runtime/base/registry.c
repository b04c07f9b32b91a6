#include "base/registry.h"

struct entry *registry_buckets[1 << REGISTRY_BITS];

void *registry_add(struct entry *entry, struct key key) {
  struct entry **bucket = registry_bucket(key);
  entry->key = key;
  entry->next = ACQUIRE(*bucket);
  do {
    void *earlier = registry_search(entry->next, key);
    if (earlier)
      return earlier;
  } while (!COMPARE_SWAP(*bucket, entry->next, entry));
  return entry;
}
