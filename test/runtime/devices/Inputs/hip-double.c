// A HIP device on which a kernel takes a millisecond for each block in its grid. As in ROCm, every
// call sets the thread's last error, even one that succeeds.
#define __HIP_PLATFORM_AMD__ // NOLINT(bugprone-reserved-identifier)
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

static char device_memory[4096];
static unsigned queued_ms, finished_ms;
static hipError_t last_error;

struct ihipEvent_t {
  unsigned ms;
};

#define RETURN(status) return last_error = (status)

// NOLINTBEGIN: HIP's names and parameters
hipError_t hipPeekAtLastError(void) {
  return last_error;
}
hipError_t hipGetLastError(void) {
  hipError_t error = last_error;
  last_error = hipSuccess;
  return error;
}
hipError_t hipRuntimeGetVersion(int *version) {
  *version = HIP_VERSION;
  RETURN(hipSuccess);
}
hipError_t hipMalloc(void **memory, size_t bytes) {
  *memory = device_memory;
  RETURN(bytes > sizeof device_memory ? hipErrorOutOfMemory : hipSuccess);
}
hipError_t hipDeviceSynchronize(void) {
  finished_ms = queued_ms;
  RETURN(hipSuccess);
}
hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind kind,
                          hipStream_t stream) {
  RETURN(bytes > sizeof device_memory ? hipErrorInvalidValue : hipSuccess);
}
hipError_t hipMemcpyParam2D(const hip_Memcpy2D *copy) {
  RETURN(hipSuccess);
}
hipError_t hipMemcpy3D(const hipMemcpy3DParms *copy) {
  RETURN(hipSuccess);
}
hipError_t hipGetChannelDesc(hipChannelFormatDesc *channels, hipArray_const_t array) {
  *channels = (hipChannelFormatDesc){.x = 32, .y = 32};
  RETURN(hipSuccess);
}
void __hipRegisterFunction(void *module, const void *stub, const char *function, const char *symbol,
                           int limit, void *tid, void *bid, void *block, void *grid, void *warp) {}
hipError_t hipLaunchKernel(const void *stub, dim3 grid, dim3 block, void **arguments, size_t shared,
                           hipStream_t stream) {
  queued_ms += grid.x;
  RETURN(grid.x ? hipSuccess : hipErrorInvalidConfiguration);
}
hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y,
                                 unsigned grid_z, unsigned block_x, unsigned block_y,
                                 unsigned block_z, unsigned shared, hipStream_t stream,
                                 void **arguments, void **extra) {
  queued_ms += grid_x;
  RETURN(hipSuccess);
}
const char *hipKernelNameRef(const hipFunction_t function) {
  return (const char *)function;
}
hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
  *event = malloc(sizeof **event);
  RETURN(hipSuccess);
}
hipError_t hipEventDestroy(hipEvent_t event) {
  free(event);
  RETURN(hipSuccess);
}
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  event->ms = queued_ms;
  RETURN(hipSuccess);
}
hipError_t hipEventElapsedTime(float *ms, hipEvent_t start, hipEvent_t end) {
  *ms = (float)(end->ms - start->ms);
  RETURN(end->ms > finished_ms ? hipErrorNotReady : hipSuccess);
}
hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status) {
  *status = hipStreamCaptureStatusNone;
  RETURN(hipSuccess);
}
hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode) {
  RETURN(hipSuccess);
}
hipError_t hipGetDevice(int *device) {
  *device = 0;
  RETURN(hipSuccess);
}
hipError_t hipDeviceGetName(char *name, int room, hipDevice_t device) {
  snprintf(name, (size_t)room, "Double");
  RETURN(hipSuccess);
}
hipError_t hipPointerGetAttribute(void *value, hipPointer_attribute attribute,
                                  hipDeviceptr_t address) {
  *(hipMemoryType *)value = hipMemoryTypeDevice;
  RETURN(address == device_memory ? hipSuccess : hipErrorInvalidValue);
}
// NOLINTEND
