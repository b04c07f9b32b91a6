// CUDA's allocations and copies, in the runtime and driver APIs.
#include "features/devices/cuda_driver.h"

// From cuda.h and driver_types.h.
enum { MEMCPY_HOST_TO_DEVICE = 1, MEMCPY_DEVICE_TO_HOST = 2, MEMCPY_DEFAULT = 4 };
enum { CU_MEMORYTYPE_DEVICE = 2 };

// The stream is the last argument. What is captured moves no bytes until its graph is launched.
union word cuda_on_stream(struct request *request) {
  union word status = device_returns_status(request);
  if (cuda_capture_of(cuda_stream_of(request, request->arguments[request->call->arity - 1])) ==
      CAPTURING)
    request->visit->bytes = 0;
  return status;
}

// A copy that returns before the second event has not waited. The time to make the events is part
// of the wait, since the device was busy all the while.
static union word copy_behind(struct request *request, void *stream, device_handler *handler) {
  struct kernel_events events;
  if (!cuda_mark_wait(stream, &events))
    return handler(request);
  uint64_t marked_ns = timeline_now_ns();
  union word status = handler(request);
  uint64_t ns = 0;
  if (events.read(&events, &ns) && ns && marked_ns > request->visit->start_ns)
    request->visit->waited_ns = marked_ns - request->visit->start_ns + ns;
  events.release(&events);
  return status;
}

union word cuda_blocking_copy(struct request *request) {
  return copy_behind(request, cuda_stream_of(request, (union word){0}), device_returns_status);
}

// A copy to pageable memory blocks, though it is called asynchronous.
union word cuda_read_on_stream(struct request *request) {
  if (cuda_memory_type(request->arguments[0]))
    return cuda_on_stream(request);
  return copy_behind(request, cuda_stream_of(request, request->arguments[request->call->arity - 1]),
                     cuda_on_stream);
}

static union word copy(struct request *request, int source_argument, int kind_argument) {
  const union word *arguments = request->arguments;
  uint32_t kind = (uint32_t)arguments[kind_argument].number;
  if (kind == MEMCPY_DEFAULT) {
    bool is_to_device = cuda_memory_type(arguments[0]) == CU_MEMORYTYPE_DEVICE;
    if (is_to_device != (cuda_memory_type(arguments[source_argument]) == CU_MEMORYTYPE_DEVICE))
      kind = is_to_device ? MEMCPY_HOST_TO_DEVICE : MEMCPY_DEVICE_TO_HOST;
  }
  bool has_stream = request->call->arity > kind_argument + 1;
  if (kind == MEMCPY_HOST_TO_DEVICE) {
    request->visit->operation = OFFLOAD_WRITE;
    return has_stream ? cuda_on_stream(request) : cuda_blocking_copy(request);
  }
  if (kind == MEMCPY_DEVICE_TO_HOST) {
    request->visit->operation = OFFLOAD_READ;
    return has_stream ? cuda_read_on_stream(request) : cuda_blocking_copy(request);
  }
  return has_stream ? cuda_on_stream(request) : device_returns_status(request);
}

union word cuda_copy(struct request *request) {
  return copy(request, 1, 3);
}

union word cuda_copy_rows(struct request *request) {
  request->visit->bytes *= request->arguments[5].number;
  return copy(request, 2, 6);
}

union word cuda_allocate_rows(struct request *request) {
  request->visit->bytes *= request->arguments[3].number;
  return device_returns_status(request);
}
