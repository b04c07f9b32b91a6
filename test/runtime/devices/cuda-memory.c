// Copies, sets and allocations whose size is not one plain argument: volumes, arrays, batches and
// the driver API's descriptions. The program is built against the toolkit's headers, and each
// pipeline is named for what it must count.
// REQUIRES: has-nvcc
// RUN: %plain_cc -shared -fPIC %S/Inputs/cuda-double.c -o %t.so
// RUN: %plain_cc -shared -fPIC %cuda_headers -DLIBRARY %s -o %t.memory.so
// RUN: %cc -O2 %cuda_headers %s %t.memory.so -Wl,--no-as-needed %t.so -o %t && %profile %t
// RUN: jq -r -f %S/Inputs/counted.jq %t.json | diff - <(echo 14 are right)
#if __has_include(<cuda.h>) // the linter has no path to it
#include <assert.h>
#include <cuda.h>
#include <cuda_runtime_api.h>

#ifdef LIBRARY
#define SUCCEEDS(name)                                                                             \
  int succeeds_##name(void) __asm__(#name);                                                        \
  int succeeds_##name(void) {                                                                      \
    return 0;                                                                                      \
  }
SUCCEEDS(cudaMalloc3D)
SUCCEEDS(cudaMallocArray)
SUCCEEDS(cudaMallocMipmappedArray)
SUCCEEDS(cudaMemcpy3D)
SUCCEEDS(cudaMemcpy3DPeerAsync)
SUCCEEDS(cudaMemcpyBatchAsync)
SUCCEEDS(cudaMemcpy3DBatchAsync)
SUCCEEDS(cudaMemcpyToSymbol)
SUCCEEDS(cuMemcpy)
SUCCEEDS(cuMemcpy2D_v2)
SUCCEEDS(cuMemcpy3D_v2)
SUCCEEDS(cuMemsetD2D32_v2)
SUCCEEDS(cuArray3DCreate_v2)

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                              cudaStream_t stream) {
  assert(to.ysize == 9 && value == 8 && extent.depth == 5 && stream);
  return cudaSuccess;
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *shape, CUarray array) {
  *shape = (CUDA_ARRAY3D_DESCRIPTOR){.Format = CU_AD_FORMAT_HALF, .NumChannels = 4};
  return array ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}
#else
#include "prof.h"

#define COUNTS(expected, call) (prof_pipeline_begin(expected), (void)(call), prof_pipeline_end())

int main(void) {
  static char host[64];
  static int idle, capturing = 1; // streams
  void *device;
  cudaMalloc(&device, 64);
  cudaArray_t array = (cudaArray_t)host;
  cudaMipmappedArray_t mipmaps;
  CUarray made;
  const struct cudaExtent box = {2, 3, 5};
  const struct cudaChannelFormatDesc pairs = {16, 16, 0, 0, cudaChannelFormatKindSigned};
  struct cudaPitchedPtr pitched = {device, 64, 2, 9};

  COUNTS("alloc 1 30", cudaMalloc3D(&pitched, box));
  COUNTS("alloc 1 28", cudaMallocArray(&array, &pairs, 7, 0, 0));
  COUNTS("alloc 1 516", // 4 bytes * 3 layers * (8 * 4 + 4 * 2 + 2 * 1 + 1 * 1)
         cudaMallocMipmappedArray(&mipmaps, &pairs, (struct cudaExtent){8, 4, 3}, 9,
                                  cudaArrayLayered));
  COUNTS("alloc 1 240",
         cuArray3DCreate(&made, &(CUDA_ARRAY3D_DESCRIPTOR){2, 3, 5, CU_AD_FORMAT_FLOAT, 2, 0}));

  COUNTS("copy 2 30", cudaMemset3DAsync(pitched, 8, box, (cudaStream_t)&idle) ||
                          cudaMemset3DAsync(pitched, 8, box, (cudaStream_t)&capturing));
  COUNTS("copy 1 84", cuMemsetD2D32((CUdeviceptr)device, 64, 0, 3, 7));
  COUNTS("copy 1 11", cudaMemcpyToSymbol(host, device, 11, 0, cudaMemcpyDeviceToDevice));
  COUNTS("read 1 13", cuMemcpy((CUdeviceptr)host, (CUdeviceptr)device, 13));

  struct cudaMemcpy3DParms up = {
      .srcPtr.ptr = host, .dstArray = array, .extent = box, .kind = cudaMemcpyDefault};
  COUNTS("write 1 240", cudaMemcpy3D(&up));
  struct cudaMemcpy3DPeerParms across = {.srcArray = array, .dstPtr = pitched, .extent = box};
  COUNTS("copy 1 240", cudaMemcpy3DPeerAsync(&across, NULL));
  CUDA_MEMCPY2D rows = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                        .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                        .dstDevice = (CUdeviceptr)device,
                        .WidthInBytes = 6,
                        .Height = 7};
  COUNTS("write 1 42", cuMemcpy2D(&rows));
  CUDA_MEMCPY3D down = {.srcMemoryType = CU_MEMORYTYPE_ARRAY,
                        .dstMemoryType = CU_MEMORYTYPE_HOST,
                        .WidthInBytes = 2,
                        .Height = 3,
                        .Depth = 4};
  COUNTS("read 1 24", cuMemcpy3D(&down));

  COUNTS("read 1 2, write 2 5",
         cudaMemcpyBatchAsync((void *[]){device, host, device},
                              (const void *[]){host, device, host}, (size_t[]){1, 2, 4}, 3, NULL,
                              NULL, 0, (cudaStream_t)&idle));
  struct cudaMemcpy3DOperand in_array = {cudaMemcpyOperandTypeArray, .op.array.array = array};
  struct cudaMemcpy3DOperand on_host = {cudaMemcpyOperandTypePointer, .op.ptr.ptr = host};
  struct cudaMemcpy3DOperand on_device = {cudaMemcpyOperandTypePointer, .op.ptr.ptr = device};
  struct cudaMemcpy3DBatchOp batch[] = {{.src = in_array, .dst = on_host, .extent = box},
                                        {.src = on_host, .dst = on_device, .extent = box}};
  COUNTS("read 1 240, write 1 30", cudaMemcpy3DBatchAsync(2, batch, 0, (cudaStream_t)&idle));
}
#endif
#endif
