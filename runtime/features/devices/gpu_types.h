// The structures and numbers that CUDA's calls take, which are HIP's too. Each structure is named
// with the toolkit's that it mirrors; test/runtime/devices/Inputs/layouts.c compares them.
#ifndef PROF_GPU_TYPES_H
#define PROF_GPU_TYPES_H

#include <stdint.h>

enum { GPU_HOST_TO_DEVICE = 1, GPU_DEVICE_TO_HOST = 2, GPU_DEFAULT_KIND = 4 };
enum { GPU_ARRAY_LAYERED = 1, GPU_ARRAY_CUBEMAP = 4 };
enum { GPU_OPERAND_ARRAY = 2 };
enum { GPU_NOT_READY = 600 };
enum { GPU_STREAM_NON_BLOCKING = 1, GPU_STREAM_PER_THREAD = 2, GPU_CAPTURE_RELAXED = 2 };
enum { GPU_POINTER_MEMORY_TYPE = 2 };

// cudaExtent. Its width is in elements where an array takes part, and otherwise in bytes.
struct gpu_extent {
  uint64_t width, height, depth;
};

// cudaChannelFormatDesc.
struct gpu_channels {
  int32_t bits[4], kind;
};

// cudaMemcpy3DParms, and cudaMemcpy3DPeerParms.
struct gpu_end {
  void *array;
  uint64_t position[3];
  void *address;
  uint64_t pitch[3];
};
struct gpu_copy_3d {
  struct gpu_end from, to;
  struct gpu_extent extent;
  uint32_t kind;
};
struct gpu_copy_3d_peer {
  struct gpu_end from;
  int32_t from_device;
  struct gpu_end to;
  int32_t to_device;
  struct gpu_extent extent;
};

// cudaMemcpy3DBatchOp and CUDA_MEMCPY3D_BATCH_OP.
struct gpu_operand {
  uint32_t type;
  void *address_or_array;
  uint64_t shape[3];
};
struct gpu_batch_item {
  struct gpu_operand from, to;
  struct gpu_extent extent;
  uint32_t order, flags;
};

// CUDA_MEMCPY2D; CUDA_MEMCPY3D and CUDA_MEMCPY3D_PEER. Their widths are in bytes.
struct gpu_driver_end {
  uint32_t memory_type;
  void *host, *device, *array;
};
struct gpu_driver_copy_2d {
  struct {
    uint64_t position[2];
    struct gpu_driver_end memory;
    uint64_t pitch;
  } from, to;
  uint64_t width, height;
};
struct gpu_driver_copy_3d {
  struct {
    uint64_t position[4];
    struct gpu_driver_end memory;
    uint64_t context, pitch[2];
  } from, to;
  struct gpu_extent extent;
};

// CUDA_ARRAY_DESCRIPTOR and CUDA_ARRAY3D_DESCRIPTOR.
struct gpu_array_2d {
  uint64_t width, height;
  uint32_t format, channels;
};
struct gpu_array_3d {
  struct gpu_extent extent;
  uint32_t format, channels, flags;
};

// cudaLaunchConfig_t and CUlaunchConfig begin like this.
struct gpu_launch_configuration {
  uint32_t grid[3], block[3];
  uint64_t shared_bytes;
  void *stream;
};

static inline uint64_t gpu_channels_bytes(const struct gpu_channels *channels) {
  const int32_t *bits = channels->bits;
  return (uint64_t)(bits[0] + bits[1] + bits[2] + bits[3]) / 8;
}

// Of an element with a CUarray_format; 0 for the compressed and planar ones.
static inline uint64_t gpu_format_bytes(uint32_t format, uint64_t channels) {
  enum { UINT8 = 1, UINT16, UINT32, INT8 = 8, INT16, INT32, HALF = 0x10, FLOAT = 0x20 };
  enum { UNORM_INT8X1 = 0xc0, SNORM_INT16X4 = 0xcb }; // in threes: 8 bits, 16, 8 and 16
  if (format >= UNORM_INT8X1 && format <= SNORM_INT16X4)
    return (1 + ((format - UNORM_INT8X1) / 3 % 2)) * channels;
  if (format == UINT8 || format == INT8)
    return channels;
  if (format == UINT16 || format == INT16 || format == HALF)
    return 2 * channels;
  return format == UINT32 || format == INT32 || format == FLOAT ? 4 * channels : 0;
}

#endif
