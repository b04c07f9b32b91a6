// OpenMP target and OpenACC on libgomp, whose entry points for the two take the same arguments: a
// device or flags, a kernel's function, and then the count, addresses, sizes and kinds of the maps.
#include <string.h>

#include "base/arena.h"
#include "features/devices/device_maps.h"

// From gomp-constants.h and openacc.h.
enum {
  KIND_DIRECTIONS = 3,
  KIND_DESCRIPTOR = 5, // of a Fortran array
  KIND_DELETE = 7,
  KIND_FIRSTPRIVATE = 12,
  KIND_ALWAYS = 16,
  KIND_RELEASE = 23,
  KIND_STRUCTURE = 28,           // its size is the number of members that follow
  KIND_UNORDERED_STRUCTURE = 92, // the same, with indices that are not constant; since GCC 14
  KIND_IMPLICIT = 96,
  KIND_FORCE = 128,
  KIND_ALWAYS_PRESENT = 148, // `always, present`, and an update with `present`; since GCC 14
  DEFAULT_DEVICE = -1,
  OMP_EXIT_DATA = 2,
  ACC_ON_HOST = 1,
  ACC_DEVICE_HOST = 2,
};

enum { MOST_ITEMS = 256, MOST_REGIONS = 16 };

// A construct's maps, in the terms of device_maps.h.
struct construct {
  struct maps maps;
  void *addresses[MOST_ITEMS];
  uint64_t sizes[MOST_ITEMS], types[MOST_ITEMS];
};

static struct {
  int (*omp_is_present)(const void *, int), (*default_device)(void), (*device_count)(void);
  int (*acc_is_present)(void *, size_t), (*acc_device_type)(void);
} gomp;

static bool find_functions(void) {
  static const char library[] = "libgomp.so.1";
  return DEVICE_FIND(gomp.omp_is_present, library, "omp_target_is_present") &&
         DEVICE_FIND(gomp.default_device, library, "omp_get_default_device") &&
         DEVICE_FIND(gomp.device_count, library, "omp_get_num_devices") &&
         DEVICE_FIND(gomp.acc_is_present, library, "acc_is_present") &&
         DEVICE_FIND(gomp.acc_device_type, library, "acc_get_device_type");
}

static bool is_omp_present(const struct maps *maps, uint32_t i) {
  return gomp.omp_is_present(maps->addresses[i], maps->device);
}

static bool is_acc_present(const struct maps *maps, uint32_t i) {
  return gomp.acc_is_present(maps->addresses[i], 1);
}

// False where the construct runs on the host. The device's table of what is present has its
// kernels too, so one that it lacks has fallen back.
static bool find_device(const struct request *request, const void *kernel, struct maps *maps) {
  int first = (int)request->arguments[0].number;
  if (!find_functions())
    return false;
  if (strncmp(request->call->symbol, "GOACC", strlen("GOACC")) == 0) {
    maps->is_present = is_acc_present;
    return !(~first & ACC_ON_HOST) && gomp.acc_device_type() != ACC_DEVICE_HOST;
  }
  maps->is_present = is_omp_present;
  maps->device = first == DEFAULT_DEVICE ? gomp.default_device() : first;
  return maps->device >= 0 && maps->device < gomp.device_count() &&
         (!kernel || gomp.omp_is_present(kernel, maps->device));
}

static uint64_t type_of(uint8_t kind) {
  if ((kind & KIND_IMPLICIT) == KIND_IMPLICIT)
    kind &= ~KIND_IMPLICIT;
  uint8_t rest = kind & ~KIND_DIRECTIONS;
  if (rest == 0 || rest == KIND_FORCE)
    return kind & KIND_DIRECTIONS;
  if ((rest == KIND_ALWAYS || rest == KIND_ALWAYS_PRESENT) && (kind & KIND_DIRECTIONS))
    return (kind & KIND_DIRECTIONS) | MAP_ALWAYS;
  if (kind == KIND_DESCRIPTOR || kind == KIND_FIRSTPRIVATE)
    return MAP_TO | (kind == KIND_FIRSTPRIVATE ? MAP_PRIVATE : 0);
  return kind == KIND_DELETE || kind == KIND_RELEASE ? 0 : MAP_LITERAL;
}

// A structure's storage reaches from the first of its members that is mapped to the last.
static void join_members(struct construct *construct, uint32_t at) {
  uint64_t last = at + construct->sizes[at];
  if (last <= at || last >= construct->maps.count)
    return;
  construct->addresses[at] = construct->addresses[at + 1];
  construct->sizes[at] = (uintptr_t)construct->addresses[last] + construct->sizes[last] -
                         (uintptr_t)construct->addresses[at];
  construct->types[at] = 0;
  while (last > at)
    construct->types[last--] |= (uint64_t)1 << MAP_MEMBER_SHIFT;
}

// Leaves no maps on the host, where the construct itself is the call that is counted.
static void read_construct(struct request *request, bool is_kernel, struct construct *construct) {
  const union word *given = &request->arguments[1 + is_kernel];
  struct maps *maps = &construct->maps;
  maps->count = 0;
  if (!find_device(request, is_kernel ? request->arguments[1].pointer : NULL, maps))
    return;
  maps->count = given[0].number < MOST_ITEMS ? (uint32_t)given[0].number : MOST_ITEMS;
  maps->addresses = construct->addresses;
  maps->sizes = construct->sizes;
  maps->types = construct->types;
  const uint16_t *kinds = given[3].pointer; // the high byte is an alignment
  for (uint32_t i = maps->count; i-- > 0;) {
    construct->addresses[i] = ((void **)given[1].pointer)[i];
    construct->sizes[i] = ((const size_t *)given[2].pointer)[i];
    construct->types[i] = construct->addresses[i] ? type_of((uint8_t)kinds[i]) : MAP_LITERAL;
    if ((uint8_t)kinds[i] == KIND_STRUCTURE || (uint8_t)kinds[i] == KIND_UNORDERED_STRUCTURE)
      join_members(construct, i);
  }
  maps_note_presence(maps);
  if (!is_kernel)
    request->visit->calls = 0;
}

union word gomp_kernel(struct request *request) {
  struct construct construct;
  union word result = device_returns_nothing(request);
  read_construct(request, true, &construct);
  maps_count_entry(&construct.maps);
  maps_count_exit(&construct.maps, true);
  return result;
}

static union word enter(struct request *request, struct construct *construct) {
  read_construct(request, false, construct);
  union word result = device_returns_nothing(request);
  maps_count_entry(&construct->maps);
  return result;
}

union word gomp_enter(struct request *request) {
  struct construct construct;
  return enter(request, &construct);
}

union word gomp_exit(struct request *request) {
  struct construct construct;
  read_construct(request, false, &construct);
  request->visit->operation = OFFLOAD_READ;
  union word result = device_returns_nothing(request);
  maps_count_exit(&construct.maps, false);
  return result;
}

union word gomp_enter_or_exit(struct request *request) {
  return request->arguments[5].number & OMP_EXIT_DATA ? gomp_exit(request) : gomp_enter(request);
}

union word gomp_update(struct request *request) {
  struct construct construct;
  union word result = device_returns_nothing(request);
  read_construct(request, false, &construct);
  maps_count_update(&construct.maps, request->visit);
  return result;
}

// A thread's open data regions, since the end of one is not told its maps. While profiling is
// stopped, beginnings and ends go unseen, so those that were open before are forgotten.
struct regions {
  struct entry entry;
  uint64_t clock;
  uint32_t depth;
  struct construct open[MOST_REGIONS];
};

static struct regions *own_regions(void) {
  struct key key = KEY(this_thread.record, 0, &gomp);
  struct regions *regions = registry_find(key);
  if (!regions && (regions = arena_allocate(sizeof *regions)))
    registry_add(&regions->entry, key);
  if (regions && regions->clock != LOAD(timeline.clock)) {
    regions->clock = LOAD(timeline.clock);
    regions->depth = 0;
  }
  return regions;
}

union word gomp_begin_data(struct request *request) {
  struct regions *regions = own_regions();
  if (!regions || regions->depth++ >= MOST_REGIONS)
    return gomp_enter(request);
  return enter(request, &regions->open[regions->depth - 1]);
}

union word gomp_end_data(struct request *request) {
  struct regions *regions = own_regions();
  if (!regions || !regions->depth)
    return device_returns_nothing(request);
  if (--regions->depth >= MOST_REGIONS)
    return device_returns_nothing(request);
  struct maps *maps = &regions->open[regions->depth].maps;
  maps_note_presence(maps);
  union word result = device_returns_nothing(request);
  maps_count_exit(maps, false);
  request->visit->calls = !maps->count;
  return result;
}
