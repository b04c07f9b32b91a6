#include <string.h>

#include "features/devices/device.h"
#include "features/devices/device_thread.h"
#include "features/devices/device_trace.h"
#include "features/devices/kernel.h"
#include "features/trace/trace_note.h"

// The passes write a call's place into its site's `file`.
static const char *where_of(const struct prof_site *site) {
  return site->file ? (const char *)((uintptr_t)&site->file + site->file) : NULL;
}

void trace_call_begin(struct thread *thread, const struct prof_site *site) {
  const struct visit *visit = &devices_of(thread)->visit;
  if (visit->caller != this_thread.token) // a call inside another
    return;
  trace_of(thread)->call = (struct span){0};
  trace_of(thread)->mapped_bytes = 0;
  if (timeline_is_stopped())
    return;
  trace_of(thread)->call.site = trace_site_at(LOG_SITE_OFFLOAD, visit->call->label, where_of(site));
  trace_of(thread)->call.start_ns = trace_time(thread, visit->start_ns);
}

static bool is_transfer(uint32_t operation) {
  return operation == OFFLOAD_WRITE || operation == OFFLOAD_READ || operation == OFFLOAD_COPY;
}

void trace_call_end(struct thread *thread, const struct visit *visit, uint64_t now_ns) {
  uint64_t bytes = visit->bytes ? visit->bytes : trace_of(thread)->mapped_bytes;
  bool has_size = is_transfer(visit->operation) || visit->operation == OFFLOAD_ALLOC;
  if (trace_of(thread)->call.site)
    trace_put_event(thread, &trace_of(thread)->call, thread->job, now_ns,
                    bytes || (visit->is_claimed && has_size) ? LOG_HAS_AMOUNT : 0, bytes);
  trace_of(thread)->call.site = NULL;
}

void trace_transfer(uint32_t operation, uint64_t bytes) {
  if (is_transfer(operation))
    trace_of(this_thread.record)->mapped_bytes += bytes;
}

static uint64_t opencl_items(const struct request *request) {
  if (strcmp(request->call->symbol, "clEnqueueTask") == 0)
    return 1;
  const size_t *sizes = request->arguments[4].pointer;
  uint64_t items = sizes != NULL;
  for (uint32_t i = 0; sizes && i < (uint32_t)request->arguments[2].number; i++)
    items *= sizes[i];
  return items;
}

// A dim3 is passed as two words.
static uint64_t volume(const union word *dim3) {
  return (uint32_t)dim3[0].number * (dim3[0].number >> 32) * (uint32_t)dim3[1].number;
}

// CUDA's work items are a grid of blocks of threads. 0 unless they are passed by value.
static uint64_t items_in_arguments(const struct request *request) {
  device_handler *handler = request->call->handler;
  const union word *arguments = request->arguments;
  if (handler == gpu_launch_stub || handler == gpu_launch_kernel)
    return volume(&arguments[1]) * volume(&arguments[3]);
  uint64_t items = handler == gpu_launch_function;
  for (int i = 1; items && i <= 6; i++)
    items *= (uint32_t)arguments[i].number;
  return items;
}

// Only for a launch that the driver has accepted, since its pointers are then good.
static uint64_t items_in_memory(const struct request *request) {
  if (request->call->handler == opencl_launch)
    return opencl_items(request);
  uint64_t items = strstr(request->call->symbol, "LaunchKernelEx") != NULL;
  for (int i = 0; items && i < 6; i++)
    items *= ((const uint32_t *)request->arguments[0].pointer)[i];
  return items;
}

void trace_request(const struct request *request) {
  struct trace_thread *own = trace_of(this_thread.record);
  own->request = request;
  own->call.items = items_in_arguments(request);
}

void trace_kernel_launched(struct trace_kernel *kernel, const struct subject *subject) {
  kernel->span.site = NULL;
  struct thread *thread = thread_lock();
  if (!thread)
    return;
  struct span *call = &trace_of(thread)->call;
  if (call->site) {
    if (!call->items)
      call->items = items_in_memory(trace_of(thread)->request);
    *kernel = (struct trace_kernel){*call, trace_run_of(thread, thread->job)};
    kernel->span.site = trace_site_of_kernel(call->site, subject->names[0], subject->names[1]);
    if (kernel->span.site &&
        !trace_put(thread, &(struct note){.type = NOTE_LAUNCH, .run = kernel->run}))
      kernel->span.site = NULL;
  }
  thread_unlock(thread);
}

// Where the device does not say how long a kernel was queued, it is taken to have started as early
// as it could: at its launch, or when the last such kernel ended.
static uint64_t start_of(const struct trace_kernel *kernel, const struct kernel_events *events,
                         uint64_t ns) {
  static uint64_t busy_until_ns;
  uint64_t queued_ns;
  if (opencl_queued_ns(events, &queued_ns))
    return kernel->span.start_ns + queued_ns;
  uint64_t start_ns = LOAD(busy_until_ns);
  uint64_t now_ns = timeline_now_ns();
  if (start_ns + ns > now_ns) // they overlapped
    start_ns = now_ns > ns ? now_ns - ns : 0;
  if (start_ns < kernel->span.start_ns)
    start_ns = kernel->span.start_ns;
  STORE(busy_until_ns, start_ns + ns);
  return start_ns;
}

// Without room, the sampler gives up on the kernel in time, and counts it then.
void trace_kernel_finished(const struct trace_kernel *kernel, const struct kernel_events *events,
                           uint64_t ns) {
  if (!kernel->span.site)
    return;
  uint64_t start_ns = ns ? start_of(kernel, events, ns) : 0;
  struct thread *thread = thread_lock();
  if (!thread)
    return;
  struct note *note = trace_queue_reserve(trace_of(thread), 1);
  if (note) {
    *note = (struct note){.type = NOTE_KERNEL,
                          .flags = kernel->span.items ? LOG_HAS_ITEMS : 0,
                          .run = kernel->run,
                          .site = ns ? kernel->span.site : NULL,
                          .start_ns = start_ns,
                          .latency_ns = ns,
                          .items = kernel->span.items};
    trace_queue_publish(trace_of(thread), 1);
  }
  thread_unlock(thread);
}
