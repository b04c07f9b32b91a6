// OpenCL's transfers and launches. A launch gets an event if it has none.
#include <stdlib.h>
#include <string.h>

#include "features/devices/device.h"
#include "features/devices/kernel.h"

// From CL/cl.h.
enum {
  CL_COMPLETE = 0,
  CL_MAP_READ = 1 << 0,
  CL_MEM_COPY_HOST_PTR = 1 << 5,
  CL_DEVICE_NAME = 0x102B,
  CL_QUEUE_DEVICE = 0x1091,
  CL_IMAGE_ELEMENT_SIZE = 0x1111,
  CL_KERNEL_FUNCTION_NAME = 0x1190,
  CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11D3,
  CL_PROFILING_COMMAND_QUEUED = 0x1280,
  CL_PROFILING_COMMAND_START = 0x1282,
  CL_PROFILING_COMMAND_END = 0x1283,
};

enum { IS_BLOCKING_ARGUMENT = 2, NAME_BYTES = 512 };

typedef int32_t get_info(void *object, uint32_t what, size_t room, void *value, size_t *size);

static struct {
  get_info *event_info, *event_time, *kernel_info, *queue_info, *device_info, *image_info;
  int32_t (*retain_event)(void *), (*release_event)(void *);
} cl;

static bool find_functions(void) {
  static const char library[] = "libOpenCL.so.1";
  return DEVICE_FIND(cl.event_info, library, "clGetEventInfo") &&
         DEVICE_FIND(cl.event_time, library, "clGetEventProfilingInfo") &&
         DEVICE_FIND(cl.kernel_info, library, "clGetKernelInfo") &&
         DEVICE_FIND(cl.queue_info, library, "clGetCommandQueueInfo") &&
         DEVICE_FIND(cl.device_info, library, "clGetDeviceInfo") &&
         DEVICE_FIND(cl.image_info, library, "clGetImageInfo") &&
         DEVICE_FIND(cl.retain_event, library, "clRetainEvent") &&
         DEVICE_FIND(cl.release_event, library, "clReleaseEvent");
}

union word opencl_create_buffer(struct request *request) {
  uint64_t flags = device_argument(request, 'x')->number;
  union word buffer = device_returns_handle(request);
  if (buffer.pointer && (flags & CL_MEM_COPY_HOST_PTR))
    device_add(OFFLOAD_WRITE, request->visit->bytes);
  return buffer;
}

static uint64_t event_ns(void *event, uint32_t from, uint32_t to) {
  uint64_t from_ns = 0;
  uint64_t to_ns = 0;
  bool has_failed = cl.event_time(event, from, sizeof from_ns, &from_ns, NULL) ||
                    cl.event_time(event, to, sizeof to_ns, &to_ns, NULL);
  return has_failed || to_ns < from_ns ? 0 : to_ns - from_ns;
}

static int last_argument(const struct request *request) {
  return (int)strlen(request->call->parameters) - 1;
}

// Makes the call, and gives its event, for the caller to release; null if the call failed.
static union word call_with_event(struct request *request, int argument, device_handler *handler,
                                  void **event) {
  void **own = (void **)request->arguments[argument].pointer;
  *event = NULL;
  if (!own)
    request->arguments[argument].pointer = (void *)event;
  union word result = handler(request);
  bool has_failed = handler == device_returns_handle ? !result.pointer : (uint32_t)result.number;
  if (has_failed)
    *event = NULL;
  else if (own && cl.retain_event(*own) == 0)
    *event = *own;
  return result;
}

// Behind a kernel, a blocking transfer is waiting for as long as its event says it was queued.
static union word transfer(struct request *request, int event_argument, device_handler *handler) {
  if (!(uint32_t)request->arguments[IS_BLOCKING_ARGUMENT].number || !kernel_any_is_pending() ||
      !find_functions())
    return handler(request);
  void *event;
  union word result = call_with_event(request, event_argument, handler, &event);
  if (event) {
    request->visit->waited_ns =
        event_ns(event, CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START);
    cl.release_event(event);
  }
  return result;
}

union word opencl_transfer(struct request *request) {
  return transfer(request, last_argument(request), device_returns_status);
}

// The region is read only once the driver has accepted it.
union word opencl_transfer_region(struct request *request) {
  const size_t *region = device_argument(request, 'd')->pointer;
  union word status = opencl_transfer(request);
  request->visit->bytes = (uint32_t)status.number ? 0 : region[0] * region[1] * region[2];
  return status;
}

union word opencl_transfer_image(struct request *request) {
  union word status = opencl_transfer_region(request);
  size_t pixel_bytes = 0;
  if (request->visit->bytes && find_functions())
    cl.image_info(request->arguments[1].pointer, CL_IMAGE_ELEMENT_SIZE, sizeof pixel_bytes,
                  &pixel_bytes, NULL);
  request->visit->bytes *= pixel_bytes;
  return status;
}

union word opencl_map(struct request *request) {
  if (!(request->arguments[3].number & CL_MAP_READ))
    request->visit->operation = OFFLOAD_WRITE;
  return transfer(request, last_argument(request) - 1, device_returns_handle);
}

// A negative status is a kernel that failed.
static bool read_event(const struct kernel_events *events, uint64_t *ns) {
  int32_t status = -1;
  cl.event_info(events->end, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  if (status == CL_COMPLETE)
    *ns = event_ns(events->end, CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END);
  return status <= CL_COMPLETE;
}

bool opencl_queued_ns(const struct kernel_events *events, uint64_t *ns) {
  if (events->read == read_event)
    *ns = event_ns(events->end, CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START);
  return events->read == read_event;
}

static void release_event(const struct kernel_events *events) {
  cl.release_event(events->end);
}

static const char *name_of(get_info *get, void *object, uint32_t what, char name[NAME_BYTES]) {
  return object && get(object, what, NAME_BYTES, name, NULL) == 0 ? name : "(unknown)";
}

// See kernel.h for why this is an exit handler.
static void collect_at_exit(void) {
  kernel_collect(true);
}

union word opencl_launch(struct request *request) {
  if (!find_functions())
    return device_returns_status(request);
  struct kernel_events events = {.read = read_event, .release = release_event};
  union word status =
      call_with_event(request, last_argument(request), device_returns_status, &events.end);
  if (!events.end)
    return status;
  static bool has_exit_handler;
  if (!LOAD(has_exit_handler) && !EXCHANGE(has_exit_handler, true))
    (void)atexit(collect_at_exit);
  void *device = NULL;
  char names[2][NAME_BYTES];
  cl.queue_info(request->arguments[0].pointer, CL_QUEUE_DEVICE, sizeof device, (void *)&device,
                NULL);
  kernel_launched(
      name_of(cl.kernel_info, request->arguments[1].pointer, CL_KERNEL_FUNCTION_NAME, names[0]),
      name_of(cl.device_info, device, CL_DEVICE_NAME, names[1]), &events);
  return status;
}
