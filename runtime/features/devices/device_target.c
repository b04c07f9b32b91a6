// OpenMP target regions on libomptarget. No OMPT tool is needed, so the user's own works.
#include "features/devices/device_maps.h"

enum { DEFAULT_DEVICE = -1 };

// How every version of libomptarget's KernelArgsTy begins.
struct kernel_arguments {
  uint32_t version, count;
  void **bases, **addresses;
  const uint64_t *sizes, *types;
};

static struct {
  int (*is_present)(const void *, int);
  int (*default_device)(void), (*initial_device)(void);
} omp;

static bool find_functions(const struct request *request) {
  if (ACQUIRE(omp.is_present))
    return true;
  const char *library = device_module_of((void *)request->function);
  return DEVICE_FIND(omp.default_device, library, "omp_get_default_device") &&
         DEVICE_FIND(omp.initial_device, library, "omp_get_initial_device") &&
         DEVICE_FIND(omp.is_present, library, "omp_target_is_present");
}

static bool is_present(const struct maps *maps, uint32_t i) {
  return omp.is_present(maps->addresses[i], maps->device);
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
  maps->is_present = is_present;
  maps_note_presence(maps);
}

// A kernel or an update leaves the same data present as it found. It is better to ask afterwards,
// since `declare target` variables are present only once the first construct has loaded the image.
union word target_kernel(struct request *request) {
  const struct kernel_arguments *given = request->arguments[5].pointer;
  struct maps maps = {.count = given->count,
                      .addresses = given->addresses,
                      .sizes = given->sizes,
                      .types = given->types};
  union word status = device_returns_status(request);
  if (!(uint32_t)status.number) {
    note_presence(request, &maps);
    maps_count_entry(&maps);
    maps_count_exit(&maps, true);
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
  maps_count_entry(&maps);
  return result;
}

union word target_exit(struct request *request) {
  struct maps maps;
  read_data_construct(request, &maps);
  union word result = device_returns_nothing(request);
  maps_count_exit(&maps, false);
  return result;
}

union word target_update(struct request *request) {
  struct maps maps;
  union word result = device_returns_nothing(request);
  read_data_construct(request, &maps);
  maps_count_update(&maps, request->visit);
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
