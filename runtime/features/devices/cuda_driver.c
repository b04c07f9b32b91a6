#include "features/devices/cuda_driver.h"

#include <string.h>

#include "base/arena.h"

// From cuda.h.
enum {
  CUDA_ERROR_NOT_READY = 600,
  CU_STREAM_NON_BLOCKING = 1,
  CU_STREAM_PER_THREAD = 2,
  CU_STREAM_CAPTURE_MODE_RELAXED = 2,
  CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2,
};

enum { MOST_SPARE_EVENTS = 256 };

static const char library[] = "libcuda.so.1";

static struct {
  int (*create_event)(void **, unsigned), (*record_event)(void *, void *);
  int (*destroy_event)(void *), (*elapsed_ms)(float *, void *, void *);
  int (*create_stream)(void **, unsigned), (*query_stream)(void *), (*destroy_stream)(void *);
  int (*is_capturing)(void *, int *), (*exchange_capture_mode)(int *);
  int (*current_context)(void **), (*context_id)(void *, uint64_t *);
  int (*current_device)(int *), (*device_name)(char *, int, int);
  int (*pointer_attribute)(void *, int, uint64_t);
  int (*kernel_name)(const char **, void *), (*function_name)(const char **, void *);
} cu;

// The pointer that is found last stands for them all.
static bool find_functions(void) {
  return ACQUIRE(cu.pointer_attribute) ||
         (DEVICE_FIND(cu.create_event, library, "cuEventCreate") &&
          DEVICE_FIND(cu.record_event, library, "cuEventRecord") &&
          DEVICE_FIND(cu.destroy_event, library, "cuEventDestroy_v2") &&
          DEVICE_FIND(cu.elapsed_ms, library, "cuEventElapsedTime") &&
          DEVICE_FIND(cu.create_stream, library, "cuStreamCreate") &&
          DEVICE_FIND(cu.query_stream, library, "cuStreamQuery") &&
          DEVICE_FIND(cu.destroy_stream, library, "cuStreamDestroy_v2") &&
          DEVICE_FIND(cu.is_capturing, library, "cuStreamIsCapturing") &&
          DEVICE_FIND(cu.exchange_capture_mode, library, "cuThreadExchangeStreamCaptureMode") &&
          DEVICE_FIND(cu.current_context, library, "cuCtxGetCurrent") &&
          DEVICE_FIND(cu.current_device, library, "cuCtxGetDevice") &&
          DEVICE_FIND(cu.device_name, library, "cuDeviceGetName") &&
          DEVICE_FIND(cu.pointer_attribute, library, "cuPointerGetAttribute"));
}

void *cuda_stream_of(const struct request *request, union word stream) {
  if (!stream.pointer && strstr(request->call->symbol, "_pt")) // _ptsz or _ptds
    stream.number = CU_STREAM_PER_THREAD;
  return stream.pointer;
}

enum capture cuda_capture_of(void *stream) {
  int status = 0;
  if (!find_functions() || cu.is_capturing(stream, &status) != 0)
    return CANNOT_TELL;
  return status ? CAPTURING : NOT_CAPTURING;
}

unsigned cuda_memory_type(union word address) {
  unsigned type = 0;
  bool is_known = find_functions() && cu.pointer_attribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                                           address.number) == 0;
  return is_known ? type : 0;
}

// The driver takes a kernel's handle in place of a function's, and names each since CUDA 12.3.
const char *cuda_symbol_of(void *handle, bool may_be_function) {
  const char *symbol = NULL;
  if (may_be_function && DEVICE_FIND(cu.function_name, library, "cuFuncGetName"))
    cu.function_name(&symbol, handle);
  if (!symbol && DEVICE_FIND(cu.kernel_name, library, "cuKernelGetName"))
    cu.kernel_name(&symbol, handle);
  return symbol;
}

// Destroying a context, as cudaDeviceReset does, frees its events, and the driver may crash on one
// of those. So an event is touched only while its context is current. A handle may be used again
// for a new context, but an id never is.
struct cuda_context {
  struct entry entry;
  void *handle;
  char device_name[256];
  bool is_locked; // for the spare events; whoever finds it so does without them
  uint32_t spare_count;
  void *spare_events[MOST_SPARE_EVENTS];
};

static struct cuda_context *current_context(void) {
  void *handle = NULL;
  uint64_t id = 0;
  if (!find_functions() || cu.current_context(&handle) != 0 || !handle ||
      !DEVICE_FIND(cu.context_id, library, "cuCtxGetId") || cu.context_id(handle, &id) != 0)
    return NULL;
  struct key key = KEY(id, handle, &cu);
  struct cuda_context *context = registry_find(key);
  if (context || !(context = arena_allocate(sizeof *context)))
    return context;
  context->handle = handle;
  int device = 0;
  if (cu.current_device(&device) == 0)
    cu.device_name(context->device_name, sizeof context->device_name, device);
  return registry_add(&context->entry, key);
}

const char *cuda_device_name(void) {
  const struct cuda_context *context = current_context();
  return context && *context->device_name ? context->device_name : "(unknown)";
}

static bool take_event(struct cuda_context *context, void **event) {
  if (!EXCHANGE(context->is_locked, true)) {
    if (context->spare_count)
      *event = context->spare_events[--context->spare_count];
    RELEASE(context->is_locked, false);
  }
  return *event || cu.create_event(event, 0) == 0;
}

static void give_back_event(struct cuda_context *context, void *event) {
  if (event && !EXCHANGE(context->is_locked, true)) {
    if (context->spare_count < MOST_SPARE_EVENTS) {
      context->spare_events[context->spare_count++] = event;
      event = NULL;
    }
    RELEASE(context->is_locked, false);
  }
  if (event)
    cu.destroy_event(event);
}

static void release_events(const struct kernel_events *events) {
  struct cuda_context *context = current_context();
  if (!context || events->owner != context)
    return;
  give_back_event(context, events->start);
  give_back_event(context, events->end);
}

// While any stream captures in global mode, a query from a thread that is not relaxed would end
// that capture with an error.
static bool read_events(const struct kernel_events *events, uint64_t *ns) {
  const struct cuda_context *own = events->owner;
  const struct cuda_context *current = current_context();
  if (current != own)
    return current && current->handle == own->handle; // then its own is gone for good
  int mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  if (cu.exchange_capture_mode(&mode) != 0)
    return false;
  struct platform_float_state floats;
  platform_hold_floats(&floats);
  float ms = 0;
  int status = cu.elapsed_ms(&ms, events->start, events->end);
  if (status == 0 && ms > 0)
    *ns = (uint64_t)((double)ms * 1e6);
  platform_restore_floats(&floats);
  cu.exchange_capture_mode(&mode);
  return status != CUDA_ERROR_NOT_READY;
}

bool cuda_begin_events(void *stream, struct kernel_events *events) {
  struct cuda_context *context = current_context();
  if (!context)
    return false;
  *events = (struct kernel_events){read_events, release_events, NULL, NULL, context};
  if (take_event(context, &events->start) && take_event(context, &events->end) &&
      cu.record_event(events->start, stream) == 0)
    return true;
  release_events(events);
  return false;
}

bool cuda_end_events(void *stream, const struct kernel_events *events) {
  return cu.record_event(events->end, stream) == 0;
}

// The first event goes on an idle stream, where it completes at once.
bool cuda_mark_wait(void *stream, struct kernel_events *events) {
  int mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  if (cuda_capture_of(stream) != NOT_CAPTURING || cu.exchange_capture_mode(&mode) != 0)
    return false;
  void *idle = NULL;
  bool has_events = cu.query_stream(stream) == CUDA_ERROR_NOT_READY &&
                    cu.create_stream(&idle, CU_STREAM_NON_BLOCKING) == 0 &&
                    cuda_begin_events(idle, events);
  bool is_marked = has_events && cuda_end_events(stream, events);
  if (has_events && !is_marked)
    release_events(events);
  if (idle)
    cu.destroy_stream(idle);
  cu.exchange_capture_mode(&mode);
  return is_marked;
}
