// As much of CUDA's C APIs as the tests call.
#ifndef PROF_TEST_CUDA_DOUBLE_H
#define PROF_TEST_CUDA_DOUBLE_H

#include <stddef.h>

struct dim3 {
  unsigned x, y, z;
};

// A cudaMemcpy of this size takes real time: that of the kernels before it, and then its own.
enum { SLOW_COPY_BYTES = 777, SLOW_COPY_MS = 20 };

struct stream {
  int is_capturing;
};

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names
int cudaMalloc(void **memory, size_t bytes);
int cudaFree(void *memory);
int cudaMemcpy(void *to, const void *from, size_t bytes, int kind);
int cudaMemcpyAsync(void *to, const void *from, size_t bytes, int kind, struct stream *stream);
int cudaDeviceSynchronize(void);
int cudaDeviceReset(void);
int cudaGraphLaunch(void *graph, struct stream *stream);
int cudaLaunchKernel(const void *stub, struct dim3 grid, struct dim3 block, void **arguments,
                     size_t shared, struct stream *stream);
void __cudaRegisterFunction(void *module, const void *stub, const char *function,
                            const char *symbol, int limit, void *tid, void *bid, void *block,
                            void *grid, void *warp);
int cuMemcpyDtoH_v2(void *to, const void *from, size_t bytes);
int cuLaunchKernel(const char *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                   struct stream *stream, void **arguments, void **extra);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

int double_live_events(void);

// What happens without a call that the profiler sees.
void double_finish_kernels(void);
void double_leave_context(void);
void double_shut_down(void);

#endif
