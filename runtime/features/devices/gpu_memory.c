// The allocations, copies and sets of CUDA and HIP. A null description is left for the call itself
// to refuse, and an array is asked for its element size only once the call has accepted it.
#include "features/devices/gpu_driver.h"

static uint64_t volume(struct gpu_extent extent) {
  return extent.width * extent.height * extent.depth;
}

static const struct gpu_extent *extent_of(const struct request *request) {
  return (const struct gpu_extent *)device_argument(request, 'E');
}

static void *pointer_at(const struct request *request, char letter) {
  const union word *argument = device_argument(request, letter);
  return argument ? argument->pointer : NULL;
}

static uint32_t number_at(const struct request *request, char letter, uint32_t otherwise) {
  const union word *argument = device_argument(request, letter);
  return argument ? (uint32_t)argument->number : otherwise;
}

static void *stream_of(const struct request *request) {
  return gpu_stream_of(request, pointer_at(request, 'q'));
}

// What is captured moves no bytes until its graph is launched.
static union word call_on_stream(struct request *request) {
  union word status = device_returns_status(request);
  if (request->visit->bytes && device_argument(request, 'q') &&
      gpu_capture_of(gpu_driver_of(request), stream_of(request)) == CAPTURING)
    request->visit->bytes = 0;
  return status;
}

union word gpu_call(struct request *request) {
  if (extent_of(request))
    request->visit->bytes = volume(*extent_of(request));
  return call_on_stream(request);
}

union word gpu_reset(struct request *request) {
  gpu_note_reset(gpu_driver_of(request));
  return device_returns_nothing(request);
}

// A copy that returns before the second event has not waited. The time to make the events is part
// of the wait, since the device was busy all the while.
static union word copy_behind_kernels(struct request *request) {
  struct kernel_events events;
  if (!gpu_mark_wait(gpu_driver_of(request), stream_of(request), &events))
    return call_on_stream(request);
  uint64_t marked_ns = timeline_now_ns();
  union word status = call_on_stream(request);
  uint64_t ns = 0;
  if (events.read(&events, &ns) && ns && marked_ns > request->visit->start_ns)
    request->visit->waited_ns = marked_ns - request->visit->start_ns + ns;
  events.release(&events);
  return status;
}

// A copy to pageable memory blocks, though it is called asynchronous.
static union word copy(struct request *request, enum offload_operation operation,
                       bool is_to_pageable) {
  request->visit->operation = operation;
  bool blocks = !device_argument(request, 'q') || (operation == OFFLOAD_READ && is_to_pageable);
  return operation != OFFLOAD_COPY && blocks ? copy_behind_kernels(request)
                                             : call_on_stream(request);
}

static enum offload_operation operation_between(enum gpu_memory to, enum gpu_memory from) {
  if ((to == GPU_DEVICE) == (from == GPU_DEVICE))
    return OFFLOAD_COPY;
  return to == GPU_DEVICE ? OFFLOAD_WRITE : OFFLOAD_READ;
}

// Here a null address stands for an end that is known to be on the device.
static enum gpu_memory memory_at(const struct request *request, const void *address) {
  return address ? gpu_memory_at(gpu_driver_of(request), address) : GPU_DEVICE;
}

static union word copy_of_kind(struct request *request, uint32_t kind, const void *to,
                               const void *from) {
  enum offload_operation operation = OFFLOAD_COPY;
  if (kind == GPU_DEFAULT_KIND)
    operation = operation_between(memory_at(request, to), memory_at(request, from));
  else if (kind == GPU_HOST_TO_DEVICE)
    operation = OFFLOAD_WRITE;
  else if (kind == GPU_DEVICE_TO_HOST)
    operation = OFFLOAD_READ;
  return copy(request, operation,
              operation == OFFLOAD_READ && device_argument(request, 'q') &&
                  memory_at(request, to) == GPU_PAGEABLE);
}

union word gpu_copy(struct request *request) {
  uint32_t kind = GPU_DEFAULT_KIND;
  if (request->call->operation != OFFLOAD_COPY)
    kind = request->call->operation == OFFLOAD_WRITE ? GPU_HOST_TO_DEVICE : GPU_DEVICE_TO_HOST;
  return copy_of_kind(request, number_at(request, 'k', kind), pointer_at(request, 't'),
                      pointer_at(request, 'f'));
}

static uint64_t element_bytes(const struct request *request, void *to_array, void *from_array) {
  void *array = to_array ? to_array : from_array;
  return array ? gpu_element_bytes(gpu_driver_of(request), array) : 1;
}

union word gpu_copy_3d(struct request *request) {
  const struct gpu_copy_3d *given = pointer_at(request, 'd');
  if (!given)
    return device_returns_status(request);
  request->visit->bytes = volume(given->extent);
  union word status = copy_of_kind(request, given->kind, given->to.array ? NULL : given->to.address,
                                   given->from.array ? NULL : given->from.address);
  if (request->visit->bytes)
    request->visit->bytes *= element_bytes(request, given->to.array, given->from.array);
  return status;
}

union word gpu_copy_3d_peer(struct request *request) {
  const struct gpu_copy_3d_peer *given = pointer_at(request, 'd');
  request->visit->bytes = given ? volume(given->extent) : 0;
  union word status = call_on_stream(request);
  if (given && request->visit->bytes)
    request->visit->bytes *= element_bytes(request, given->to.array, given->from.array);
  return status;
}

static union word copy_between(struct request *request, const struct gpu_driver_end *to,
                               const struct gpu_driver_end *from, uint64_t bytes) {
  struct gpu_driver *driver = gpu_driver_of(request);
  enum gpu_memory target = gpu_memory_of_end(driver, to);
  request->visit->bytes = bytes;
  return copy(request, operation_between(target, gpu_memory_of_end(driver, from)),
              target == GPU_PAGEABLE);
}

union word gpu_driver_copy_2d(struct request *request) {
  const struct gpu_driver_copy_2d *given = pointer_at(request, 'd');
  if (!given)
    return device_returns_status(request);
  return copy_between(request, &given->to.memory, &given->from.memory,
                      given->width * given->height);
}

union word gpu_driver_copy_3d(struct request *request) {
  const struct gpu_driver_copy_3d *given = pointer_at(request, 'd');
  if (!given)
    return device_returns_status(request);
  return copy_between(request, &given->to.memory, &given->from.memory, volume(given->extent));
}

// Each item of a batch that is accepted counts as a call, and the last has the batch's time.
static bool run_batch(struct request *request, union word *status) {
  request->visit->bytes = 1;
  *status = call_on_stream(request);
  bool has_run = request->visit->bytes;
  request->visit->bytes = 0;
  return has_run;
}

static void count_item(struct request *request, const void *to, const void *from, uint64_t bytes) {
  request->visit->calls = 0;
  request->visit->operation = operation_between(memory_at(request, to), memory_at(request, from));
  device_add(request->visit->operation, bytes);
}

union word gpu_copy_batch(struct request *request) {
  void *const *targets = (void *const *)request->arguments[0].pointer;
  void *const *sources = (void *const *)request->arguments[1].pointer;
  const size_t *sizes = request->arguments[2].pointer;
  union word status;
  bool has_run = run_batch(request, &status);
  for (size_t i = 0; has_run && i < request->arguments[3].number; i++)
    count_item(request, targets[i], sources[i], sizes[i]);
  return status;
}

static void *array_of(struct gpu_operand operand) {
  return operand.type == GPU_OPERAND_ARRAY ? operand.address_or_array : NULL;
}

static void *address_of(struct gpu_operand operand) {
  return operand.type == GPU_OPERAND_ARRAY ? NULL : operand.address_or_array;
}

union word gpu_copy_3d_batch(struct request *request) {
  const struct gpu_batch_item *item = request->arguments[1].pointer;
  union word status;
  bool has_run = run_batch(request, &status);
  for (size_t i = 0; has_run && i < request->arguments[0].number; i++, item++)
    count_item(request, address_of(item->to), address_of(item->from),
               volume(item->extent) *
                   element_bytes(request, array_of(item->to), array_of(item->from)));
  return status;
}

static uint64_t at_least_1(uint64_t size) {
  return size ? size : 1;
}

// An array has 0 for the dimensions that it lacks. Each mipmap level halves the others, down to 1,
// but for a depth that counts layers or a cube's faces.
static uint64_t array_elements(struct gpu_extent extent, uint32_t levels, uint32_t flags) {
  bool has_layers = flags & (GPU_ARRAY_LAYERED | GPU_ARRAY_CUBEMAP);
  uint64_t elements = 0;
  for (uint32_t level = 0; level < at_least_1(levels); level++) {
    uint64_t depth = has_layers ? extent.depth : extent.depth >> level;
    if (!(extent.width >> level | extent.height >> level | (has_layers ? 0 : depth)))
      break;
    elements +=
        at_least_1(extent.width >> level) * at_least_1(extent.height >> level) * at_least_1(depth);
  }
  return elements;
}

union word gpu_allocate_array(struct request *request) {
  const struct gpu_channels *channels = pointer_at(request, 'd');
  union word status = device_returns_status(request);
  if ((uint32_t)status.number || !channels)
    return status;
  const union word *sizes = device_argument(request, 'n');
  struct gpu_extent extent =
      sizes ? (struct gpu_extent){sizes[0].number, sizes[1].number, 0} : *extent_of(request);
  request->visit->bytes =
      gpu_channels_bytes(channels) *
      array_elements(extent, number_at(request, 'm', 1), number_at(request, 'x', 0));
  return status;
}

union word gpu_create_array_2d(struct request *request) {
  const struct gpu_array_2d *given = pointer_at(request, 'd');
  union word status = device_returns_status(request);
  if (!(uint32_t)status.number)
    request->visit->bytes =
        gpu_format_bytes(given->format, given->channels) * given->width * at_least_1(given->height);
  return status;
}

union word gpu_create_array_3d(struct request *request) {
  const struct gpu_array_3d *given = pointer_at(request, 'd');
  union word status = device_returns_status(request);
  if (given && !(uint32_t)status.number)
    request->visit->bytes = gpu_format_bytes(given->format, given->channels) *
                            array_elements(given->extent, number_at(request, 'm', 1), given->flags);
  return status;
}
