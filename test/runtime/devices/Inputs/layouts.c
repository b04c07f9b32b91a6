// Compiles only if gpu_types.h agrees with the headers of CUDA and HIP.
#include <assert.h>
#include <stddef.h>

#include "features/devices/gpu_types.h"

#define SAME(ours, field, theirs, their_field)                                                     \
  static_assert(offsetof(struct ours, field) == offsetof(theirs, their_field) &&                   \
                    sizeof(((struct ours *)0)->field) == sizeof(((theirs *)0)->their_field),       \
                #theirs "." #their_field)
#define EQUAL(ours, theirs) static_assert((int)(ours) == (int)(theirs), #theirs)

#define COPY_3D(ours, theirs)                                                                      \
  SAME(ours, from.array, theirs, srcArray);                                                        \
  SAME(ours, from.address, theirs, srcPtr.ptr);                                                    \
  SAME(ours, to.array, theirs, dstArray);                                                          \
  SAME(ours, to.address, theirs, dstPtr.ptr);                                                      \
  SAME(ours, extent, theirs, extent)
#define DRIVER_COPY(ours, theirs, width, height)                                                   \
  SAME(ours, from.memory.memory_type, theirs, srcMemoryType);                                      \
  SAME(ours, from.memory.host, theirs, srcHost);                                                   \
  SAME(ours, from.memory.device, theirs, srcDevice);                                               \
  SAME(ours, to.memory.memory_type, theirs, dstMemoryType);                                        \
  SAME(ours, to.memory.host, theirs, dstHost);                                                     \
  SAME(ours, to.memory.device, theirs, dstDevice);                                                 \
  SAME(ours, width, theirs, WidthInBytes);                                                         \
  SAME(ours, height, theirs, Height)
#define ARRAYS(flat, solid)                                                                        \
  SAME(gpu_array_2d, height, flat, Height);                                                        \
  SAME(gpu_array_2d, format, flat, Format);                                                        \
  SAME(gpu_array_2d, channels, flat, NumChannels);                                                 \
  SAME(gpu_array_3d, extent.depth, solid, Depth);                                                  \
  SAME(gpu_array_3d, format, solid, Format);                                                       \
  SAME(gpu_array_3d, channels, solid, NumChannels);                                                \
  SAME(gpu_array_3d, flags, solid, Flags)
#define BATCH_ITEM(theirs)                                                                         \
  static_assert(sizeof(struct gpu_batch_item) == sizeof(theirs), #theirs);                         \
  SAME(gpu_batch_item, from.type, theirs, src.type);                                               \
  SAME(gpu_batch_item, from.address_or_array, theirs, src.op.ptr.ptr);                             \
  SAME(gpu_batch_item, to.address_or_array, theirs, dst.op.array.array);                           \
  SAME(gpu_batch_item, extent, theirs, extent)
#define RUNTIME(api)                                                                               \
  COPY_3D(gpu_copy_3d, struct api##Memcpy3DParms);                                                 \
  SAME(gpu_copy_3d, kind, struct api##Memcpy3DParms, kind);                                        \
  SAME(gpu_channels, bits[3], struct api##ChannelFormatDesc, w);                                   \
  static_assert(sizeof(struct api##PitchedPtr) == 32, "four words");                               \
  EQUAL(GPU_HOST_TO_DEVICE, api##MemcpyHostToDevice);                                              \
  EQUAL(GPU_DEVICE_TO_HOST, api##MemcpyDeviceToHost);                                              \
  EQUAL(GPU_DEFAULT_KIND, api##MemcpyDefault);                                                     \
  EQUAL(GPU_ARRAY_LAYERED, api##ArrayLayered);                                                     \
  EQUAL(GPU_ARRAY_CUBEMAP, api##ArrayCubemap);                                                     \
  EQUAL(GPU_NOT_READY, api##ErrorNotReady);                                                        \
  EQUAL(GPU_STREAM_NON_BLOCKING, api##StreamNonBlocking);                                          \
  EQUAL(GPU_CAPTURE_RELAXED, api##StreamCaptureModeRelaxed)

#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>

RUNTIME(hip);
DRIVER_COPY(gpu_driver_copy_2d, hip_Memcpy2D, width, height);
ARRAYS(HIP_ARRAY_DESCRIPTOR, HIP_ARRAY3D_DESCRIPTOR);
EQUAL(GPU_POINTER_MEMORY_TYPE, HIP_POINTER_ATTRIBUTE_MEMORY_TYPE);
#elif defined(CUDA)
#include <cuda.h>
#include <cuda_runtime_api.h>

RUNTIME(cuda);
COPY_3D(gpu_copy_3d_peer, struct cudaMemcpy3DPeerParms);
DRIVER_COPY(gpu_driver_copy_2d, CUDA_MEMCPY2D, width, height);
DRIVER_COPY(gpu_driver_copy_3d, CUDA_MEMCPY3D, extent.width, extent.height);
DRIVER_COPY(gpu_driver_copy_3d, CUDA_MEMCPY3D_PEER, extent.width, extent.height);
ARRAYS(CUDA_ARRAY_DESCRIPTOR, CUDA_ARRAY3D_DESCRIPTOR);
BATCH_ITEM(struct cudaMemcpy3DBatchOp);
BATCH_ITEM(CUDA_MEMCPY3D_BATCH_OP);
SAME(gpu_launch_configuration, stream, cudaLaunchConfig_t, stream);
SAME(gpu_launch_configuration, stream, CUlaunchConfig, hStream);
EQUAL(GPU_OPERAND_ARRAY, cudaMemcpyOperandTypeArray);
EQUAL(GPU_OPERAND_ARRAY, CU_MEMCPY_OPERAND_TYPE_ARRAY);
EQUAL(GPU_POINTER_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
EQUAL(0xc3, CU_AD_FORMAT_UNORM_INT16X1);
EQUAL(0xc6, CU_AD_FORMAT_SNORM_INT8X1);
EQUAL(0xcb, CU_AD_FORMAT_SNORM_INT16X4);
#endif
