// The data clauses of one OpenMP or OpenACC construct. What each item moves follows from its type,
// and from whether it is present on the device before and after.
#ifndef PROF_DEVICE_MAPS_H
#define PROF_DEVICE_MAPS_H

#include "features/devices/device.h"

// From LLVM's OMPConstants.h. libgomp's kinds are translated to these.
enum { MAP_TO = 0x1, MAP_FROM = 0x2, MAP_ALWAYS = 0x4, MAP_POINTEE = 0x10 };
enum { MAP_PRIVATE = 0x80, MAP_LITERAL = 0x100, MAP_ATTACH = 0x4000, MAP_MEMBER_SHIFT = 48 };
enum { MOST_MAPS = 1024 };

struct maps {
  int device;
  uint32_t count;
  void *const *addresses;
  const uint64_t *sizes, *types;
  bool (*is_present)(const struct maps *maps, uint32_t i);
  bool was_present[MOST_MAPS];
};

// Comes before the others. It drops the items past the limit.
void maps_note_presence(struct maps *maps);

// These come after the construct. Data that a kernel found present is still there after it.
void maps_count_entry(const struct maps *maps);
void maps_count_exit(const struct maps *maps, bool is_kernel);
void maps_count_update(const struct maps *maps, struct visit *visit);

#endif
