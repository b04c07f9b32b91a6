#include "features/overhead/dropped.h"

#include "base/arena.h"

static struct dropped *list;

void dropped_add(uint64_t name_hash) {
  struct key key = KEY(name_hash, 0, &list);
  struct dropped *dropped = registry_find(key) ? NULL : arena_allocate(sizeof *dropped);
  if (!dropped)
    return;
  dropped->name_hash = name_hash;
  if (registry_add(&dropped->entry, key) == dropped)
    PUSH(list, dropped);
}

const struct dropped *dropped_list(void) {
  return ACQUIRE(list);
}
