// Kernels are timed only on an OpenCL queue with profiling, so every queue is created with it. The
// program must not see that: the calls that would show it answer as for the queue it asked for.
#include <string.h>

#include "base/arena.h"
#include "features/devices/device.h"
#include "features/devices/kernel.h"

// From CL/cl.h.
enum {
  CL_PROFILING_INFO_NOT_AVAILABLE = -7,
  CL_INVALID_VALUE = -30,
  CL_QUEUE_PROFILING_ENABLE = 1 << 1,
  CL_QUEUE_REFERENCE_COUNT = 0x1092,
  CL_QUEUE_PROPERTIES = 0x1093,
  CL_QUEUE_PROPERTIES_ARRAY = 0x1098,
  CL_EVENT_COMMAND_QUEUE = 0x11D0,
};

enum { MOST_PROPERTY_WORDS = 32 };

// What the program asked of a queue. A handle may be used again for another.
struct queue {
  struct entry entry;
  bool is_altered;
  size_t list_bytes;
  uint64_t list[MOST_PROPERTY_WORDS];
};

static struct {
  int32_t (*queue_info)(void *, uint32_t, size_t, void *, size_t *);
  int32_t (*event_info)(void *, uint32_t, size_t, void *, size_t *);
} cl;
static const char library[] = "libOpenCL.so.1";

static struct queue *altered_queue(const void *handle) {
  struct queue *queue = registry_find(KEY(handle, 0, &cl));
  return queue && ACQUIRE(queue->is_altered) ? queue : NULL;
}

static union word create_as_asked(struct request *request) {
  union word handle = device_returns_nothing(request);
  struct queue *stale = altered_queue(handle.pointer);
  if (stale)
    STORE(stale->is_altered, false);
  return handle;
}

// If the driver refuses these properties, the program gets the answer to its own.
static union word create_with(struct request *request, union word properties, size_t list_bytes) {
  struct request changed = *request;
  changed.arguments[2] = properties;
  union word handle = device_returns_nothing(&changed);
  if (!handle.pointer)
    return create_as_asked(request);
  struct key key = KEY(handle.pointer, 0, &cl);
  struct queue *queue = registry_find(key);
  if (!queue && (queue = arena_allocate(sizeof *queue)))
    queue = registry_add(&queue->entry, key);
  if (queue) {
    queue->list_bytes = list_bytes;
    if (list_bytes)
      memcpy(queue->list, request->arguments[2].pointer, list_bytes);
    RELEASE(queue->is_altered, true);
  }
  return handle;
}

union word opencl_create_queue(struct request *request) {
  uint64_t properties = request->arguments[2].number;
  if (properties & CL_QUEUE_PROFILING_ENABLE)
    return create_as_asked(request);
  return create_with(request, (union word){properties | CL_QUEUE_PROFILING_ENABLE}, 0);
}

// The list is of names and values, and ends with a name of 0.
union word opencl_create_queue_from_list(struct request *request) {
  const uint64_t *given = request->arguments[2].pointer;
  uint64_t list[MOST_PROPERTY_WORDS] = {0};
  uint64_t *flags = NULL;
  size_t count = 0;
  for (; given && given[count]; count += 2) {
    if (count + 4 >= MOST_PROPERTY_WORDS)
      return create_as_asked(request);
    memcpy(&list[count], &given[count], 2 * sizeof *list);
    flags = given[count] == CL_QUEUE_PROPERTIES ? &list[count + 1] : flags;
  }
  if (!flags) {
    list[count] = CL_QUEUE_PROPERTIES;
    flags = &list[count + 1];
  }
  if (*flags & CL_QUEUE_PROFILING_ENABLE)
    return create_as_asked(request);
  *flags |= CL_QUEUE_PROFILING_ENABLE;
  return create_with(request, (union word){.pointer = list},
                     given ? (count + 1) * sizeof *list : 0);
}

// The events of finished kernels are given up first, since they would keep the queue alive.
union word opencl_release_queue(struct request *request) {
  kernel_collect(true);
  void *handle = request->arguments[0].pointer;
  struct queue *queue = altered_queue(handle);
  uint32_t references = 0;
  if (queue && DEVICE_FIND(cl.queue_info, library, "clGetCommandQueueInfo"))
    cl.queue_info(handle, CL_QUEUE_REFERENCE_COUNT, sizeof references, &references, NULL);
  if (references == 1)
    STORE(queue->is_altered, false);
  return device_returns_nothing(request);
}

static union word answer_with_list(const struct request *request, const struct queue *queue) {
  void *value = request->arguments[3].pointer;
  size_t *size = request->arguments[4].pointer;
  if (value && request->arguments[2].number < queue->list_bytes)
    return (union word){(uint32_t)CL_INVALID_VALUE};
  if (value)
    memcpy(value, queue->list, queue->list_bytes);
  if (size)
    *size = queue->list_bytes;
  return (union word){0};
}

// A driver older than OpenCL 3.0 does not know the list, and must go on saying so.
union word opencl_queue_info(struct request *request) {
  const struct queue *queue = altered_queue(request->arguments[0].pointer);
  uint32_t what = (uint32_t)request->arguments[1].number;
  if (queue && what == CL_QUEUE_PROPERTIES_ARRAY) {
    size_t size;
    struct request probe = *request;
    probe.arguments[3].pointer = NULL;
    probe.arguments[4].pointer = &size;
    if (!(uint32_t)device_returns_nothing(&probe).number)
      return answer_with_list(request, queue);
  }
  union word status = device_returns_nothing(request);
  uint64_t *flags = request->arguments[3].pointer;
  if (queue && what == CL_QUEUE_PROPERTIES && flags && !(uint32_t)status.number)
    *flags &= ~(uint64_t)CL_QUEUE_PROFILING_ENABLE;
  return status;
}

union word opencl_event_time(struct request *request) {
  void *queue = NULL;
  if (DEVICE_FIND(cl.event_info, library, "clGetEventInfo"))
    cl.event_info(request->arguments[0].pointer, CL_EVENT_COMMAND_QUEUE, sizeof queue,
                  (void *)&queue, NULL);
  if (altered_queue(queue))
    return (union word){(uint32_t)CL_PROFILING_INFO_NOT_AVAILABLE};
  return device_returns_nothing(request);
}
