#include "features/devices/gpu_driver.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"

enum { MOST_SPARE_EVENTS = 256, HIP_6 = 60000000 };

// Destroying a context, as cudaDeviceReset does, frees its events, and the driver may crash on one
// of those. So under CUDA an event is touched only while its context is current. A handle may be
// used again for a new context, but an id never is. Under HIP a context is a device between resets.
struct gpu_context {
  struct entry entry;
  struct gpu_context *next;
  struct gpu_driver *driver;
  void *handle;
  uint64_t id;
  int device;
  char device_name[256];
  bool is_locked; // for the spare events; whoever finds it so does without them
  uint32_t spare_count;
  void *spare_events[MOST_SPARE_EVENTS];
};

// The functions that both have: X(field, CUDA's name, HIP's name, parameters).
#define COMMON_FUNCTIONS(X)                                                                        \
  X(create_event, "cuEventCreate", "hipEventCreateWithFlags", (void **, unsigned))                 \
  X(record_event, "cuEventRecord", "hipEventRecord", (void *, void *))                             \
  X(destroy_event, "cuEventDestroy_v2", "hipEventDestroy", (void *))                               \
  X(elapsed_ms, "cuEventElapsedTime", "hipEventElapsedTime", (float *, void *, void *))            \
  X(is_capturing, "cuStreamIsCapturing", "hipStreamIsCapturing", (void *, int *))                  \
  X(exchange_capture_mode, "cuThreadExchangeStreamCaptureMode",                                    \
    "hipThreadExchangeStreamCaptureMode", (int *))                                                 \
  X(current_device, "cuCtxGetDevice", "hipGetDevice", (int *))                                     \
  X(device_name, "cuDeviceGetName", "hipDeviceGetName", (char *, int, int))                        \
  X(pointer_attribute, "cuPointerGetAttribute", "hipPointerGetAttribute",                          \
    (void *, int, const void *))

struct gpu_driver {
#define FIELD(field, cuda_name, hip_name, parameters) int(*field) parameters; // NOLINT
  COMMON_FUNCTIONS(FIELD)
  const char *library;
  bool is_found;
  struct gpu_context *contexts;
};

static struct gpu_driver cuda = {.library = "libcuda.so.1"}, hip;

static struct {
  int (*create_stream)(void **, unsigned), (*query_stream)(void *), (*destroy_stream)(void *);
  int (*current_context)(void **), (*context_id)(void *, uint64_t *);
  int (*primary_state)(int, unsigned *, int *), (*retain_primary)(void **, int);
  int (*release_primary)(int), (*push_context)(void *), (*pop_context)(void **);
  int (*describe_array)(struct gpu_array_3d *, void *);
  int (*kernel_name)(const char **, void *), (*function_name)(const char **, void *);
} cuda_only;
#define CUDA_FIND(field, name) DEVICE_FIND(cuda_only.field, cuda.library, name)

static struct {
  int (*peek_error)(void), (*take_error)(void), (*version)(int *);
  int (*describe_array)(struct gpu_channels *, void *);
  const char *(*function_name)(void *);
  uint64_t resets;
} hip_only;
#define HIP_FIND(field, name) DEVICE_FIND(hip_only.field, LOAD(hip.library), name)

static void note_hip_library(const void *function) {
  const char *file = device_module_of(function);
  STORE(hip.library, file ? label_of_name(LABEL_TEXT, file)->name : NULL);
}

// HIP's library has its version in its name, so it is first looked for from the call.
struct gpu_driver *gpu_driver_of(const struct request *request) {
  if (!strstr(request->call->symbol, "hip"))
    return &cuda;
  if (!ACQUIRE(hip.is_found))
    note_hip_library((void *)request->function);
  return &hip;
}

static bool find_functions(struct gpu_driver *driver) {
#define FIND(field, cuda_name, hip_name, parameters)                                               \
  DEVICE_FIND(driver->field, LOAD(driver->library), driver == &hip ? (hip_name) : (cuda_name)) &&
  bool is_found =
      COMMON_FUNCTIONS(FIND)(driver == &cuda || (HIP_FIND(peek_error, "hipPeekAtLastError") &&
                                                 HIP_FIND(take_error, "hipGetLastError") &&
                                                 HIP_FIND(version, "hipRuntimeGetVersion")));
  if (is_found && driver == &hip)
    note_hip_library((void *)hip.create_event);
  if (is_found)
    RELEASE(driver->is_found, true);
  return is_found;
}

// These two go round our own calls. If the first is false, there may be none.
static bool enter(struct gpu_driver *driver) {
  return (ACQUIRE(driver->is_found) || find_functions(driver)) &&
         (driver == &cuda || hip_only.peek_error() == 0);
}

static void leave(const struct gpu_driver *driver) {
  if (driver == &hip)
    hip_only.take_error();
}

void *gpu_stream_of(const struct request *request, void *stream) {
  const char *symbol = request->call->symbol;
  bool is_per_thread = strstr(symbol, "_pt") || strstr(symbol, "_spt"); // _ptsz, _ptds
  return !stream && is_per_thread ? (union word){GPU_STREAM_PER_THREAD}.pointer : stream;
}

enum capture gpu_capture_of(struct gpu_driver *driver, void *stream) {
  if (!enter(driver))
    return CANNOT_TELL;
  int status = 0;
  bool is_known = driver->is_capturing(stream, &status) == 0;
  leave(driver);
  if (!is_known)
    return CANNOT_TELL;
  return status ? CAPTURING : NOT_CAPTURING;
}

// Gives a hipMemoryType the number that CUDA has for it. HIP 6 renumbered them.
enum { TYPE_HOST = 1, TYPE_DEVICE, TYPE_ARRAY, TYPE_UNIFIED };
static uint32_t in_cudas_terms(const struct gpu_driver *driver, uint32_t type) {
  enum { HIP_6_ARRAY = 10 };
  int version = 0;
  if (driver == &cuda || hip_only.version(&version) != 0)
    return type;
  if (version < HIP_6)
    return type + 1;
  if (type <= TYPE_DEVICE)
    return type;
  return type == HIP_6_ARRAY ? TYPE_ARRAY : TYPE_UNIFIED;
}

enum gpu_memory gpu_memory_at(struct gpu_driver *driver, const void *address) {
  if (!enter(driver))
    return GPU_PAGEABLE;
  uint32_t type = 0;
  bool is_known = driver->pointer_attribute(&type, GPU_POINTER_MEMORY_TYPE, address) == 0;
  type = is_known ? in_cudas_terms(driver, type) : 0;
  leave(driver);
  if (!type)
    return GPU_PAGEABLE;
  return type == TYPE_HOST ? GPU_HOST : GPU_DEVICE;
}

enum gpu_memory gpu_memory_of_end(struct gpu_driver *driver, const struct gpu_driver_end *end) {
  uint32_t type = end->memory_type;
  if (enter(driver)) {
    type = in_cudas_terms(driver, type);
    leave(driver);
  }
  if (type == TYPE_HOST)
    return gpu_memory_at(driver, end->host) == GPU_PAGEABLE ? GPU_PAGEABLE : GPU_HOST;
  return type == TYPE_UNIFIED ? gpu_memory_at(driver, end->device) : GPU_DEVICE;
}

uint64_t gpu_element_bytes(struct gpu_driver *driver, void *array) {
  if (!enter(driver))
    return 0;
  struct gpu_array_3d shape = {0};
  struct gpu_channels channels = {0};
  if (driver == &cuda && CUDA_FIND(describe_array, "cuArray3DGetDescriptor_v2"))
    cuda_only.describe_array(&shape, array);
  if (driver == &hip && HIP_FIND(describe_array, "hipGetChannelDesc"))
    hip_only.describe_array(&channels, array);
  leave(driver);
  return gpu_format_bytes(shape.format, shape.channels) + gpu_channels_bytes(&channels);
}

// CUDA's driver takes a kernel's handle in place of a function's, and names each since CUDA 12.3.
const char *gpu_symbol_of(struct gpu_driver *driver, void *handle, bool may_be_function) {
  if (!enter(driver))
    return NULL;
  const char *symbol = NULL;
  if (driver == &hip && HIP_FIND(function_name, "hipKernelNameRef"))
    symbol = hip_only.function_name(handle);
  if (driver == &cuda && may_be_function && CUDA_FIND(function_name, "cuFuncGetName"))
    cuda_only.function_name(&symbol, handle);
  if (driver == &cuda && !symbol && CUDA_FIND(kernel_name, "cuKernelGetName"))
    cuda_only.kernel_name(&symbol, handle);
  leave(driver);
  return symbol;
}

// The thread that exits may not have the context that a kernel ran in. A device's primary context
// can be made current safely, as the driver says whether it still exists.
static void collect_in_primary_context(int device) {
  unsigned flags = 0;
  int is_active = 0;
  void *handle = NULL;
  if (!CUDA_FIND(primary_state, "cuDevicePrimaryCtxGetState") ||
      !CUDA_FIND(retain_primary, "cuDevicePrimaryCtxRetain") ||
      !CUDA_FIND(release_primary, "cuDevicePrimaryCtxRelease_v2") ||
      !CUDA_FIND(push_context, "cuCtxPushCurrent_v2") ||
      !CUDA_FIND(pop_context, "cuCtxPopCurrent_v2") ||
      cuda_only.primary_state(device, &flags, &is_active) != 0 || !is_active ||
      cuda_only.retain_primary(&handle, device) != 0)
    return;
  if (cuda_only.push_context(handle) == 0) {
    kernel_collect(true);
    cuda_only.pop_context(&handle);
  }
  cuda_only.release_primary(device);
}

// See kernel.h for why this is an exit handler.
static void collect_at_exit(void) {
  int saved = errno;
  kernel_collect(true);
  for (const struct gpu_context *context = ACQUIRE(cuda.contexts);
       context && kernel_any_is_pending(); context = context->next)
    collect_in_primary_context(context->device);
  errno = saved;
}

static bool identify_context(const struct gpu_driver *driver, void **handle, uint64_t *id) {
  if (driver == &cuda)
    return CUDA_FIND(current_context, "cuCtxGetCurrent") && CUDA_FIND(context_id, "cuCtxGetId") &&
           cuda_only.current_context(handle) == 0 && *handle &&
           cuda_only.context_id(*handle, id) == 0;
  int device = 0;
  bool is_known = hip.current_device(&device) == 0;
  *handle = (union word){(uint32_t)device}.pointer;
  *id = LOAD(hip_only.resets);
  return is_known;
}

static struct gpu_context *current_context(struct gpu_driver *driver) {
  void *handle = NULL;
  uint64_t id = 0;
  if (!identify_context(driver, &handle, &id))
    return NULL;
  struct key key = KEY(id, handle, driver);
  struct gpu_context *context = registry_find(key);
  if (context || !(context = arena_allocate(sizeof *context)))
    return context;
  context->driver = driver;
  context->handle = handle;
  context->id = id;
  if (driver->current_device(&context->device) == 0)
    driver->device_name(context->device_name, sizeof context->device_name, context->device);
  PUSH(driver->contexts, context);
  if (!context->next)
    (void)atexit(collect_at_exit);
  return registry_add(&context->entry, key);
}

void gpu_note_reset(struct gpu_driver *driver) {
  kernel_collect(true);
  if (driver == &hip)
    FETCH_ADD(hip_only.resets, 1);
}

const char *gpu_device_name(struct gpu_driver *driver) {
  const struct gpu_context *context = NULL;
  if (enter(driver)) {
    context = current_context(driver);
    leave(driver);
  }
  return context && *context->device_name ? context->device_name : "(unknown)";
}

enum reach { REACHABLE, OUT_OF_REACH, GONE };

// Whether this thread may touch a context's events now.
static enum reach reach_of(const struct gpu_context *own) {
  if (own->driver == &hip)
    return own->id == LOAD(hip_only.resets) ? REACHABLE : GONE;
  const struct gpu_context *current = current_context(&cuda);
  if (current == own)
    return REACHABLE;
  return current && current->handle == own->handle ? GONE : OUT_OF_REACH;
}

static bool take_event(struct gpu_context *context, void **event) {
  if (!EXCHANGE(context->is_locked, true)) {
    if (context->spare_count)
      *event = context->spare_events[--context->spare_count];
    RELEASE(context->is_locked, false);
  }
  return *event || context->driver->create_event(event, 0) == 0;
}

static void give_back_event(struct gpu_context *context, void *event) {
  if (event && !EXCHANGE(context->is_locked, true)) {
    if (context->spare_count < MOST_SPARE_EVENTS) {
      context->spare_events[context->spare_count++] = event;
      event = NULL;
    }
    RELEASE(context->is_locked, false);
  }
  if (event && enter(context->driver)) {
    context->driver->destroy_event(event);
    leave(context->driver);
  }
}

static void release_events(const struct kernel_events *events) {
  if (reach_of(events->owner) != REACHABLE)
    return;
  give_back_event(events->owner, events->start);
  give_back_event(events->owner, events->end);
}

// While any stream captures in global mode, a query from a thread that is not relaxed would end
// that capture with an error.
static bool read_events(const struct kernel_events *events, uint64_t *ns) {
  struct gpu_driver *driver = ((const struct gpu_context *)events->owner)->driver;
  enum reach reach = reach_of(events->owner);
  if (reach != REACHABLE || !enter(driver))
    return reach == GONE;
  int mode = GPU_CAPTURE_RELAXED;
  int status = GPU_NOT_READY;
  if (driver->exchange_capture_mode(&mode) == 0) {
    struct platform_float_state floats;
    platform_hold_floats(&floats);
    float ms = 0;
    status = driver->elapsed_ms(&ms, events->start, events->end);
    if (status == 0 && ms > 0)
      *ns = (uint64_t)((double)ms * 1e6);
    platform_restore_floats(&floats);
    driver->exchange_capture_mode(&mode);
  }
  leave(driver);
  return status != GPU_NOT_READY;
}

bool gpu_begin_events(struct gpu_driver *driver, void *stream, struct kernel_events *events) {
  if (!enter(driver))
    return false;
  struct gpu_context *context = current_context(driver);
  *events = (struct kernel_events){read_events, release_events, NULL, NULL, context};
  bool has_begun = context && take_event(context, &events->start) &&
                   take_event(context, &events->end) &&
                   driver->record_event(events->start, stream) == 0;
  leave(driver);
  if (context && !has_begun)
    release_events(events);
  return has_begun;
}

bool gpu_end_events(void *stream, const struct kernel_events *events) {
  struct gpu_driver *driver = ((const struct gpu_context *)events->owner)->driver;
  if (!enter(driver))
    return false;
  bool has_ended = driver->record_event(events->end, stream) == 0;
  leave(driver);
  return has_ended;
}

// The first event goes on an idle stream, where it completes at once. HIP's streams share a few
// hardware queues, so a new one need not be idle, and its waits are not marked.
bool gpu_mark_wait(struct gpu_driver *driver, void *stream, struct kernel_events *events) {
  int mode = GPU_CAPTURE_RELAXED;
  if (driver == &hip || gpu_capture_of(driver, stream) != NOT_CAPTURING ||
      !CUDA_FIND(create_stream, "cuStreamCreate") || !CUDA_FIND(query_stream, "cuStreamQuery") ||
      !CUDA_FIND(destroy_stream, "cuStreamDestroy_v2") || driver->exchange_capture_mode(&mode) != 0)
    return false;
  void *idle = NULL;
  bool has_events = cuda_only.query_stream(stream) == GPU_NOT_READY &&
                    cuda_only.create_stream(&idle, GPU_STREAM_NON_BLOCKING) == 0 &&
                    gpu_begin_events(driver, idle, events);
  bool is_marked = has_events && gpu_end_events(stream, events);
  if (has_events && !is_marked)
    release_events(events);
  if (idle)
    cuda_only.destroy_stream(idle);
  driver->exchange_capture_mode(&mode);
  return is_marked;
}
