// A device on which a kernel takes a millisecond for each block in its grid, and finishes only when
// the program waits. It aborts at anything that a profiler must not do.
#include "cuda-double.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { NOT_READY = 600, OUT_OF_MEMORY = 2, RELAXED = 2, NON_BLOCKING = 1 };

static char device_memory[4096];
static unsigned queued_ms, finished_ms;
static int live_events, capture_mode, has_context = 1, is_shut_down;
static unsigned long long context_id = 1;
static struct stream idle_stream;

struct event {
  unsigned ms;
  unsigned long long context_id;
};

int double_live_events(void) {
  return live_events;
}

void double_finish_kernels(void) {
  finished_ms = queued_ms;
}

void double_leave_context(void) {
  has_context = 0;
}

void double_shut_down(void) {
  is_shut_down = 1;
}

static struct event *checked(struct event *event) {
  assert(event->context_id == context_id && has_context && !is_shut_down);
  return event;
}

static int run(unsigned blocks, const struct stream *stream) {
  queued_ms += stream && stream->is_capturing ? 0 : blocks;
  return 0;
}

// NOLINTBEGIN: CUDA's names and parameters
int cudaMalloc(void **memory, size_t bytes) {
  *memory = device_memory;
  return bytes > sizeof device_memory ? OUT_OF_MEMORY : 0;
}
int cudaFree(void *memory) {
  return 0;
}
int cudaDeviceSynchronize(void) {
  finished_ms = queued_ms;
  return 0;
}
int cudaDeviceReset(void) {
  context_id++;
  return cudaDeviceSynchronize();
}
int cudaMemcpy(void *to, const void *from, size_t bytes, int kind) {
  if (bytes == SLOW_COPY_BYTES)
    usleep(1000 * (queued_ms - finished_ms + SLOW_COPY_MS));
  return cudaDeviceSynchronize();
}
int cudaMemcpyAsync(void *to, const void *from, size_t bytes, int kind, struct stream *stream) {
  return 0;
}
int cuMemcpyDtoH_v2(void *to, const void *from, size_t bytes) {
  return cudaDeviceSynchronize();
}
int cudaLaunchKernel(const void *stub, struct dim3 grid, struct dim3 block, void **arguments,
                     size_t shared, struct stream *stream) {
  assert(block.z == 7 && shared == 9);
  return run(grid.x, stream);
}
int cuLaunchKernel(const char *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                   struct stream *stream, void **arguments, void **extra) {
  assert(block_z == 7 && shared == 9 && extra == arguments);
  return run(grid_x, stream);
}
void __cudaRegisterFunction(void *module, const void *stub, const char *function,
                            const char *symbol, int limit, void *tid, void *bid, void *block,
                            void *grid, void *warp) {}
int cudaGraphLaunch(void *graph, struct stream *stream) {
  return run(3, stream);
}
int cuEventCreate(struct event **event, unsigned flags) {
  live_events++;
  *event = malloc(sizeof **event);
  (*event)->context_id = context_id;
  return 0;
}
int cuEventDestroy_v2(struct event *event) {
  live_events--;
  free(checked(event));
  return 0;
}
int cuEventRecord(struct event *event, struct stream *stream) {
  assert(!stream || !stream->is_capturing);
  checked(event)->ms = stream == &idle_stream ? finished_ms : queued_ms;
  return 0;
}
int cuEventElapsedTime(float *ms, struct event *start, struct event *end) {
  assert(capture_mode == RELAXED);
  *ms = (float)(checked(end)->ms - checked(start)->ms);
  return end->ms > finished_ms ? NOT_READY : 0;
}
int cuStreamCreate(struct stream **stream, unsigned flags) {
  assert(flags == NON_BLOCKING);
  *stream = &idle_stream;
  return 0;
}
int cuStreamDestroy_v2(struct stream *stream) {
  return 0;
}
int cuStreamQuery(struct stream *stream) {
  assert(capture_mode == RELAXED && !(stream && stream->is_capturing));
  return queued_ms > finished_ms ? NOT_READY : 0;
}
int cuCtxGetCurrent(void **context) {
  *context = has_context ? &context_id : NULL;
  return is_shut_down;
}
int cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *is_active) {
  *is_active = 1;
  return is_shut_down;
}
int cuDevicePrimaryCtxRetain(void **context, int device) {
  *context = &context_id;
  return 0;
}
int cuDevicePrimaryCtxRelease_v2(int device) {
  return 0;
}
int cuCtxPushCurrent_v2(void *context) {
  has_context++;
  return 0;
}
int cuCtxPopCurrent_v2(void **context) {
  has_context--;
  return 0;
}
int cuCtxGetId(void *context, unsigned long long *id) {
  *id = context_id;
  return 0;
}
int cuStreamIsCapturing(struct stream *stream, int *status) {
  assert(capture_mode != RELAXED);
  *status = stream && stream->is_capturing;
  return 0;
}
int cuThreadExchangeStreamCaptureMode(int *mode) {
  int previous = capture_mode;
  capture_mode = *mode;
  *mode = previous;
  return 0;
}
int cuCtxGetDevice(int *device) {
  *device = 0;
  return 0;
}
int cuDeviceGetName(char *name, int room, int device) {
  snprintf(name, (size_t)room, "Double");
  return 0;
}
int cuPointerGetAttribute(unsigned *type, int attribute, void *address) {
  *type = 2;
  return address != device_memory;
}
int cuFuncGetName(const char **name, const char *function) {
  *name = function;
  return 0;
}
// NOLINTEND
