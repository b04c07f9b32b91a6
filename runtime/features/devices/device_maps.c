#include "features/devices/device_maps.h"

// Since Clang 22, pointing a device's pointer at mapped data is an item of its own.
static bool holds_data(const struct maps *maps, uint32_t i) {
  return maps->sizes[i] && !(maps->types[i] & (MAP_LITERAL | MAP_ATTACH));
}

void maps_note_presence(struct maps *maps) {
  if (maps->count > MOST_MAPS)
    maps->count = MOST_MAPS;
  for (uint32_t i = 0; i < maps->count; i++)
    maps->was_present[i] =
        holds_data(maps, i) && !(maps->types[i] & MAP_PRIVATE) && maps->is_present(maps, i);
}

// A member of a structure lies in its parent's storage, but what it points to has its own.
static bool has_own_storage(uint64_t type) {
  return !(type >> MAP_MEMBER_SHIFT) || (type & MAP_POINTEE);
}

static void count_transfer(const struct maps *maps, uint32_t i, enum offload_operation operation) {
  device_add(operation, maps->sizes[i]);
  round_trip_note(operation, maps->addresses[i], NULL, maps->sizes[i]);
}

void maps_count_entry(const struct maps *maps) {
  for (uint32_t i = 0; i < maps->count; i++) {
    uint64_t type = maps->types[i];
    if (!holds_data(maps, i))
      continue;
    if (!maps->was_present[i] && has_own_storage(type))
      device_add(OFFLOAD_ALLOC, maps->sizes[i]);
    if ((type & MAP_TO) && (!maps->was_present[i] || (type & MAP_ALWAYS)))
      count_transfer(maps, i, OFFLOAD_WRITE);
  }
}

void maps_count_exit(const struct maps *maps, bool is_kernel) {
  for (uint32_t i = 0; i < maps->count; i++) {
    uint64_t type = maps->types[i];
    if (!holds_data(maps, i) || !(is_kernel || maps->was_present[i]))
      continue;
    bool is_gone = is_kernel ? !maps->was_present[i] : !maps->is_present(maps, i);
    if ((type & MAP_FROM) && (is_gone || (type & MAP_ALWAYS)))
      count_transfer(maps, i, OFFLOAD_READ);
    if (is_gone && has_own_storage(type))
      device_add(OFFLOAD_FREE, 0);
  }
}

void maps_count_update(const struct maps *maps, struct visit *visit) {
  for (uint32_t i = 0; i < maps->count; i++) {
    if (!maps->was_present[i] || !(maps->types[i] & (MAP_TO | MAP_FROM)))
      continue;
    visit->operation = maps->types[i] & MAP_FROM ? OFFLOAD_READ : OFFLOAD_WRITE;
    count_transfer(maps, i, visit->operation);
  }
}
