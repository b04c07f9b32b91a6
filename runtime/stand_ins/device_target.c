// OpenMP target regions on libomptarget. What a `map` moves follows from its clause and from
// whether the data is present before and after, so no OMPT tool is needed and the user's own works.
#include <dlfcn.h>

#include "device.h"

// From LLVM's OMPConstants.h.
enum { MAP_TO = 0x1, MAP_FROM = 0x2, MAP_ALWAYS = 0x4, MAP_POINTEE = 0x10 };
enum { MAP_PRIVATE = 0x80, MAP_LITERAL = 0x100, MAP_MEMBER_SHIFT = 48 };
enum { DEFAULT_DEVICE = -1, MOST_MAPS = 1024 };

// How every version of libomptarget's KernelArgsTy begins.
struct kernel_arguments {
  uint32_t version, count;
  void **bases, **addresses;
  const uint64_t *sizes, *types;
};

struct maps {
  int device;
  uint32_t count;
  void *const *addresses;
  const uint64_t *sizes, *types;
  bool was_present[MOST_MAPS];
};

static struct {
  int (*is_present)(const void *, int);
  int (*default_device)(void), (*initial_device)(void);
} omp;

static bool find_functions(const struct request *request) {
  if (ACQUIRE(omp.is_present))
    return true;
  Dl_info info;
  const char *library = dladdr((void *)request->function, &info) ? info.dli_fname : NULL;
  return DEVICE_FIND(omp.default_device, library, "omp_get_default_device") &&
         DEVICE_FIND(omp.initial_device, library, "omp_get_initial_device") &&
         DEVICE_FIND(omp.is_present, library, "omp_target_is_present");
}

static bool holds_data(const struct maps *maps, uint32_t i) {
  return maps->sizes[i] && !(maps->types[i] & MAP_LITERAL);
}

// Leaves no maps where the construct runs on the host. The initial device's number is also the
// number of devices.
static void note_presence(const struct request *request, struct maps *maps) {
  if (!find_functions(request)) {
    maps->count = 0;
    return;
  }
  maps->device = (int)request->arguments[1].number;
  if (maps->device == DEFAULT_DEVICE)
    maps->device = omp.default_device();
  if (maps->device < 0 || maps->device >= omp.initial_device())
    maps->count = 0;
  if (maps->count > MOST_MAPS)
    maps->count = MOST_MAPS;
  for (uint32_t i = 0; i < maps->count; i++)
    maps->was_present[i] = holds_data(maps, i) && !(maps->types[i] & MAP_PRIVATE) &&
                           omp.is_present(maps->addresses[i], maps->device);
}

// A member of a structure lies in its parent's storage, but what it points to has its own.
static bool has_own_storage(uint64_t type) {
  return !(type >> MAP_MEMBER_SHIFT) || (type & MAP_POINTEE);
}

static void count_entry(const struct maps *maps) {
  for (uint32_t i = 0; i < maps->count; i++) {
    uint64_t type = maps->types[i];
    if (!holds_data(maps, i))
      continue;
    if (!maps->was_present[i] && has_own_storage(type))
      device_add(OFFLOAD_ALLOC, maps->sizes[i]);
    if ((type & MAP_TO) && (!maps->was_present[i] || (type & MAP_ALWAYS)))
      device_add(OFFLOAD_WRITE, maps->sizes[i]);
  }
}

// Data that a kernel found present is still there after it.
static void count_exit(const struct maps *maps, bool is_kernel) {
  for (uint32_t i = 0; i < maps->count; i++) {
    uint64_t type = maps->types[i];
    if (!holds_data(maps, i) || !(is_kernel || maps->was_present[i]))
      continue;
    bool is_gone =
        is_kernel ? !maps->was_present[i] : !omp.is_present(maps->addresses[i], maps->device);
    if ((type & MAP_FROM) && (is_gone || (type & MAP_ALWAYS)))
      device_add(OFFLOAD_READ, maps->sizes[i]);
    if (is_gone && has_own_storage(type))
      device_add(OFFLOAD_FREE, 0);
  }
}

// A kernel or an update leaves the same data present as it found. It is better to ask afterwards,
// since `declare target` variables are present only once the first construct has loaded the image.
union word target_kernel(struct request *request) {
  const struct kernel_arguments *given = request->arguments[5].pointer;
  struct maps maps = {0, given->count, given->addresses, given->sizes, given->types, {0}};
  union word status = device_returns_status(request);
  if (!(uint32_t)status.number) {
    note_presence(request, &maps);
    count_entry(&maps);
    count_exit(&maps, true);
  }
  return status;
}

// A data construct is not itself a call to the device: its transfers are.
static void read_data_construct(struct request *request, struct maps *maps) {
  const union word *arguments = request->arguments;
  maps->count = (uint32_t)arguments[2].number;
  maps->addresses = (void *const *)arguments[4].pointer;
  maps->sizes = arguments[5].pointer;
  maps->types = arguments[6].pointer;
  note_presence(request, maps);
  request->visit->calls = 0;
}

union word target_enter(struct request *request) {
  struct maps maps;
  read_data_construct(request, &maps);
  union word result = device_returns_nothing(request);
  count_entry(&maps);
  return result;
}

union word target_exit(struct request *request) {
  struct maps maps;
  read_data_construct(request, &maps);
  union word result = device_returns_nothing(request);
  count_exit(&maps, false);
  return result;
}

union word target_update(struct request *request) {
  struct maps maps;
  union word result = device_returns_nothing(request);
  read_data_construct(request, &maps);
  for (uint32_t i = 0; i < maps.count; i++) {
    if (!maps.was_present[i] || !(maps.types[i] & (MAP_TO | MAP_FROM)))
      continue;
    request->visit->operation = maps.types[i] & MAP_FROM ? OFFLOAD_READ : OFFLOAD_WRITE;
    device_add(request->visit->operation, maps.sizes[i]);
  }
  return result;
}

union word target_copy(struct request *request) {
  union word status = device_returns_status(request);
  if (!DEVICE_FIND(omp.initial_device, NULL, "omp_get_initial_device"))
    return status;
  bool is_to_host = (int)request->arguments[5].number == omp.initial_device();
  bool is_from_host = (int)request->arguments[6].number == omp.initial_device();
  if (is_to_host != is_from_host)
    request->visit->operation = is_to_host ? OFFLOAD_READ : OFFLOAD_WRITE;
  return status;
}
