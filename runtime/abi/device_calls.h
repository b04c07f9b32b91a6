// The device APIs, for the passes and the runtime alike. Another API is a few more rows.
//
//   X(symbol, operation, parameters, handler)
//
// The handler makes the call; see device.h. A call whose operation is NONE has no row and is not
// timed. `parameters` has a letter for each, which is an integer or a pointer unless it says so:
//
//   n     a size, or a factor of it: the call's bytes are the product of these
//   2 4   the same, counted in values of that many bytes
//   t f   the address to copy to, and from
//   T F   the same, where that is known to be on the device: also an array or a symbol
//   k     the kind of copy, which gives its direction
//   q     the stream
//   d     points to a description of the work, which the handler knows how to read
//   m x   of an array: the number of mipmap levels, and the flags
//   G     a dim3 by value, which is two words
//   E P   an extent of three words and a pitched pointer of four, by value
//   .     any other
//
// test/runtime/devices/headers.test holds the rows for CUDA and HIP against their headers.
#ifndef PROF_DEVICE_CALLS_H
#define PROF_DEVICE_CALLS_H

// A call of a variadic function with more arguments than this keeps its row, and goes straight to
// the function.
enum { DEVICE_MOST_WORDS = 14 };
#define DEVICE_VARIADIC ".............."

#define OPENCL_CALLS(X)                                                                            \
  X("clCreateCommandQueue", NONE, "....", opencl_create_queue)                                     \
  X("clCreateCommandQueueWithProperties", NONE, "....", opencl_create_queue_from_list)             \
  X("clReleaseCommandQueue", NONE, ".", opencl_release_queue)                                      \
  X("clGetCommandQueueInfo", NONE, ".....", opencl_queue_info)                                     \
  X("clGetEventProfilingInfo", NONE, ".....", opencl_event_time)                                   \
  X("clCreateBuffer", ALLOC, ".xn..", opencl_create_buffer)                                        \
  X("clCreateBufferWithProperties", ALLOC, "..xn..", opencl_create_buffer)                         \
  X("clSVMAlloc", ALLOC, "..n.", device_returns_handle)                                            \
  X("clReleaseMemObject", FREE, ".", device_returns_status)                                        \
  X("clSVMFree", FREE, "..", device_returns_status)                                                \
  X("clEnqueueWriteBuffer", WRITE, ".T..nf...", opencl_transfer)                                   \
  X("clEnqueueWriteBufferRect", WRITE, ".T...d....f...", opencl_transfer_region)                   \
  X("clEnqueueWriteImage", WRITE, ".T..d..f...", opencl_transfer_image)                            \
  X("clEnqueueReadBuffer", READ, ".F..nt...", opencl_transfer)                                     \
  X("clEnqueueReadBufferRect", READ, ".F...d....t...", opencl_transfer_region)                     \
  X("clEnqueueReadImage", READ, ".F..d..t...", opencl_transfer_image)                              \
  X("clEnqueueMapBuffer", READ, ".....n....", opencl_map)                                          \
  X("clEnqueueCopyBuffer", COPY, ".....n...", device_returns_status)                               \
  X("clEnqueueFillBuffer", COPY, ".....n...", device_returns_status)                               \
  X("clEnqueueSVMMemcpy", COPY, "....n...", device_returns_status)                                 \
  X("clEnqueueNDRangeKernel", LAUNCH, ".........", opencl_launch)                                  \
  X("clEnqueueTask", LAUNCH, ".....", opencl_launch)                                               \
  X("clFinish", WAIT, ".", device_returns_status)                                                  \
  X("clWaitForEvents", WAIT, "..", device_returns_status)

// With a default stream for each thread, the headers of CUDA and HIP rename these calls.
#define CUDA_PTDS(X, symbol, ...) X(symbol, __VA_ARGS__) X(symbol "_ptds", __VA_ARGS__)
#define CUDA_PTSZ(X, symbol, ...) X(symbol, __VA_ARGS__) X(symbol "_ptsz", __VA_ARGS__)
#define HIP_SPT(X, symbol, ...) X(symbol, __VA_ARGS__) X(symbol "_spt", __VA_ARGS__)

// A call that waits, and its twin that takes a stream after the same parameters.
#define CUDA_PAIR(X, stem, operation, parameters, handler)                                         \
  CUDA_PTDS(X, stem, operation, parameters, handler)                                               \
  CUDA_PTSZ(X, stem "Async", operation, parameters "q", handler)
#define CUDA_PAIR_V2(X, stem, operation, parameters, handler)                                      \
  CUDA_PTDS(X, stem "_v2", operation, parameters, handler)                                         \
  CUDA_PTSZ(X, stem "Async_v2", operation, parameters "q", handler)
#define CUDA_SET_PAIR(X, stem, parameters)                                                         \
  CUDA_PTDS(X, stem "_v2", COPY, parameters, gpu_call)                                             \
  CUDA_PTSZ(X, stem "Async", COPY, parameters "q", gpu_call)
#define HIP_PAIR(X, stem, operation, parameters, handler)                                          \
  HIP_SPT(X, stem, operation, parameters, handler)                                                 \
  HIP_SPT(X, stem "Async", operation, parameters "q", handler)

// What the runtime APIs of CUDA and HIP have in common. ON_STREAM and PAIR are that API's macros.
#define GPU_RUNTIME_CALLS(X, api, ON_STREAM, PAIR)                                                 \
  X("__" api "RegisterFunction", NONE, "..........", gpu_register)                                 \
  X(api "DeviceReset", NONE, "", gpu_reset)                                                        \
  X(api "Malloc", ALLOC, ".n", gpu_call)                                                           \
  X(api "MallocPitch", ALLOC, "..nn", gpu_call)                                                    \
  X(api "MallocManaged", ALLOC, ".n.", gpu_call)                                                   \
  X(api "Malloc3D", ALLOC, ".E", gpu_call)                                                         \
  ON_STREAM(X, api "MallocAsync", ALLOC, ".nq", gpu_call)                                          \
  ON_STREAM(X, api "MallocFromPoolAsync", ALLOC, ".n.q", gpu_call)                                 \
  X(api "MallocArray", ALLOC, ".dnnx", gpu_allocate_array)                                         \
  X(api "Malloc3DArray", ALLOC, ".dEx", gpu_allocate_array)                                        \
  X(api "MallocMipmappedArray", ALLOC, ".dEmx", gpu_allocate_array)                                \
  X(api "Free", FREE, ".", gpu_call)                                                               \
  ON_STREAM(X, api "FreeAsync", FREE, ".q", gpu_call)                                              \
  X(api "FreeArray", FREE, ".", gpu_call)                                                          \
  X(api "FreeMipmappedArray", FREE, ".", gpu_call)                                                 \
  PAIR(X, api "Memcpy", COPY, "tfnk", gpu_copy)                                                    \
  PAIR(X, api "Memcpy2D", COPY, "t.f.nnk", gpu_copy)                                               \
  PAIR(X, api "Memcpy3D", COPY, "d", gpu_copy_3d)                                                  \
  PAIR(X, api "MemcpyToSymbol", WRITE, "Tfn.k", gpu_copy)                                          \
  PAIR(X, api "MemcpyFromSymbol", READ, "tFn.k", gpu_copy)                                         \
  PAIR(X, api "MemcpyToArray", WRITE, "T..fnk", gpu_copy)                                          \
  PAIR(X, api "MemcpyFromArray", READ, "tF..nk", gpu_copy)                                         \
  PAIR(X, api "Memcpy2DToArray", WRITE, "T..f.nnk", gpu_copy)                                      \
  PAIR(X, api "Memcpy2DFromArray", READ, "t.F..nnk", gpu_copy)                                     \
  X(api "MemcpyPeer", COPY, "T.F.n", gpu_call)                                                     \
  X(api "MemcpyPeerAsync", COPY, "T.F.nq", gpu_call)                                               \
  PAIR(X, api "Memset", COPY, "..n", gpu_call)                                                     \
  PAIR(X, api "Memset2D", COPY, "...nn", gpu_call)                                                 \
  PAIR(X, api "Memset3D", COPY, "P.E", gpu_call)                                                   \
  ON_STREAM(X, api "LaunchKernel", LAUNCH, ".GG..q", gpu_launch_stub)                              \
  ON_STREAM(X, api "LaunchCooperativeKernel", LAUNCH, ".GG..q", gpu_launch_stub)                   \
  ON_STREAM(X, api "GraphLaunch", LAUNCH, ".q", gpu_launch_graph)                                  \
  X(api "DeviceSynchronize", WAIT, "", gpu_call)                                                   \
  ON_STREAM(X, api "StreamSynchronize", WAIT, ".", gpu_call)                                       \
  X(api "EventSynchronize", WAIT, ".", gpu_call)

// CUDA 12's batches have one more parameter than CUDA 13's, before the stream. In the runtime API
// they have the same symbols, so those rows have room for either.
#define CUDA_RUNTIME_CALLS(X)                                                                      \
  GPU_RUNTIME_CALLS(X, "cuda", CUDA_PTSZ, CUDA_PAIR)                                               \
  CUDA_PTDS(X, "cudaMemcpyArrayToArray", COPY, "T..F..n.", gpu_call)                               \
  CUDA_PTDS(X, "cudaMemcpy2DArrayToArray", COPY, "T..F..nn.", gpu_call)                            \
  CUDA_PAIR(X, "cudaMemcpy3DPeer", COPY, "d", gpu_copy_3d_peer)                                    \
  CUDA_PTSZ(X, "cudaMemcpyBatchAsync", COPY, ".........", gpu_copy_batch)                          \
  CUDA_PTSZ(X, "cudaMemcpy3DBatchAsync", COPY, ".....", gpu_copy_3d_batch)                         \
  CUDA_PTSZ(X, "__cudaLaunchKernel", LAUNCH, ".GG..q", gpu_launch_kernel)                          \
  CUDA_PTSZ(X, "cudaLaunchKernelExC", LAUNCH, "d..", gpu_launch_configured)

#define CUDA_DRIVER_CALLS(X)                                                                       \
  X("cuCtxDestroy_v2", NONE, ".", gpu_reset)                                                       \
  X("cuDevicePrimaryCtxRelease_v2", NONE, ".", gpu_reset)                                          \
  X("cuDevicePrimaryCtxReset_v2", NONE, ".", gpu_reset)                                            \
  X("cuMemAlloc_v2", ALLOC, ".n", gpu_call)                                                        \
  X("cuMemAllocPitch_v2", ALLOC, "..nn.", gpu_call)                                                \
  X("cuMemAllocManaged", ALLOC, ".n.", gpu_call)                                                   \
  X("cuMemCreate", ALLOC, ".n..", gpu_call)                                                        \
  CUDA_PTSZ(X, "cuMemAllocAsync", ALLOC, ".nq", gpu_call)                                          \
  CUDA_PTSZ(X, "cuMemAllocFromPoolAsync", ALLOC, ".n.q", gpu_call)                                 \
  X("cuArrayCreate_v2", ALLOC, ".d", gpu_create_array_2d)                                          \
  X("cuArray3DCreate_v2", ALLOC, ".d", gpu_create_array_3d)                                        \
  X("cuMipmappedArrayCreate", ALLOC, ".dm", gpu_create_array_3d)                                   \
  X("cuMemFree_v2", FREE, ".", gpu_call)                                                           \
  X("cuMemRelease", FREE, ".", gpu_call)                                                           \
  CUDA_PTSZ(X, "cuMemFreeAsync", FREE, ".q", gpu_call)                                             \
  X("cuArrayDestroy", FREE, ".", gpu_call)                                                         \
  X("cuMipmappedArrayDestroy", FREE, ".", gpu_call)                                                \
  CUDA_PAIR(X, "cuMemcpy", COPY, "tfn", gpu_copy)                                                  \
  CUDA_PAIR(X, "cuMemcpyPeer", COPY, "T.F.n", gpu_call)                                            \
  CUDA_PAIR_V2(X, "cuMemcpyHtoD", WRITE, "Tfn", gpu_copy)                                          \
  CUDA_PAIR_V2(X, "cuMemcpyDtoH", READ, "tFn", gpu_copy)                                           \
  CUDA_PAIR_V2(X, "cuMemcpyDtoD", COPY, "TFn", gpu_call)                                           \
  CUDA_PAIR_V2(X, "cuMemcpyHtoA", WRITE, "T.fn", gpu_copy)                                         \
  CUDA_PAIR_V2(X, "cuMemcpyAtoH", READ, "tF.n", gpu_copy)                                          \
  CUDA_PTDS(X, "cuMemcpyDtoA_v2", COPY, "T.Fn", gpu_call)                                          \
  CUDA_PTDS(X, "cuMemcpyAtoD_v2", COPY, "TF.n", gpu_call)                                          \
  CUDA_PTDS(X, "cuMemcpyAtoA_v2", COPY, "T.F.n", gpu_call)                                         \
  CUDA_PAIR_V2(X, "cuMemcpy2D", COPY, "d", gpu_driver_copy_2d)                                     \
  CUDA_PTDS(X, "cuMemcpy2DUnaligned_v2", COPY, "d", gpu_driver_copy_2d)                            \
  CUDA_PAIR_V2(X, "cuMemcpy3D", COPY, "d", gpu_driver_copy_3d)                                     \
  CUDA_PAIR(X, "cuMemcpy3DPeer", COPY, "d", gpu_driver_copy_3d)                                    \
  CUDA_PTSZ(X, "cuMemcpyBatchAsync", COPY, ".........", gpu_copy_batch)                            \
  CUDA_PTSZ(X, "cuMemcpyBatchAsync_v2", COPY, ".......q", gpu_copy_batch)                          \
  CUDA_PTSZ(X, "cuMemcpy3DBatchAsync", COPY, ".....", gpu_copy_3d_batch)                           \
  CUDA_PTSZ(X, "cuMemcpy3DBatchAsync_v2", COPY, "...q", gpu_copy_3d_batch)                         \
  CUDA_SET_PAIR(X, "cuMemsetD8", "..n")                                                            \
  CUDA_SET_PAIR(X, "cuMemsetD16", "..2")                                                           \
  CUDA_SET_PAIR(X, "cuMemsetD32", "..4")                                                           \
  CUDA_SET_PAIR(X, "cuMemsetD2D8", "...nn")                                                        \
  CUDA_SET_PAIR(X, "cuMemsetD2D16", "...2n")                                                       \
  CUDA_SET_PAIR(X, "cuMemsetD2D32", "...4n")                                                       \
  CUDA_PTSZ(X, "cuLaunchKernel", LAUNCH, "........q..", gpu_launch_function)                       \
  CUDA_PTSZ(X, "cuLaunchKernelEx", LAUNCH, "d...", gpu_launch_configured_function)                 \
  CUDA_PTSZ(X, "cuLaunchCooperativeKernel", LAUNCH, "........q.", gpu_launch_function)             \
  CUDA_PTSZ(X, "cuGraphLaunch", LAUNCH, ".q", gpu_launch_graph)                                    \
  X("cuCtxSynchronize", WAIT, "", gpu_call)                                                        \
  X("cuCtxSynchronize_v2", WAIT, ".", gpu_call)                                                    \
  CUDA_PTSZ(X, "cuStreamSynchronize", WAIT, ".", gpu_call)                                         \
  X("cuEventSynchronize", WAIT, ".", gpu_call)

// The description that hipDrvMemcpy3D takes is not the same in every version, so it has no bytes.
#define HIP_CALLS(X)                                                                               \
  GPU_RUNTIME_CALLS(X, "hip", HIP_SPT, HIP_PAIR)                                                   \
  X("hipExtMallocWithFlags", ALLOC, ".n.", gpu_call)                                               \
  X("hipMemAllocPitch", ALLOC, "..nn.", gpu_call)                                                  \
  X("hipMemCreate", ALLOC, ".n..", gpu_call)                                                       \
  X("hipArrayCreate", ALLOC, ".d", gpu_create_array_2d)                                            \
  X("hipArray3DCreate", ALLOC, ".d", gpu_create_array_3d)                                          \
  X("hipMipmappedArrayCreate", ALLOC, ".dm", gpu_create_array_3d)                                  \
  X("hipMemRelease", FREE, ".", gpu_call)                                                          \
  X("hipArrayDestroy", FREE, ".", gpu_call)                                                        \
  X("hipMipmappedArrayDestroy", FREE, ".", gpu_call)                                               \
  X("hipMemcpyWithStream", COPY, "tfnkq", gpu_copy)                                                \
  HIP_PAIR(X, "hipMemcpyHtoD", WRITE, "Tfn", gpu_copy)                                             \
  HIP_PAIR(X, "hipMemcpyDtoH", READ, "tFn", gpu_copy)                                              \
  HIP_PAIR(X, "hipMemcpyDtoD", COPY, "TFn", gpu_call)                                              \
  HIP_PAIR(X, "hipMemcpyHtoA", WRITE, "T.fn", gpu_copy)                                            \
  HIP_PAIR(X, "hipMemcpyAtoH", READ, "tF.n", gpu_copy)                                             \
  HIP_PAIR(X, "hipMemcpyParam2D", COPY, "d", gpu_driver_copy_2d)                                   \
  X("hipDrvMemcpy2DUnaligned", COPY, "d", gpu_driver_copy_2d)                                      \
  HIP_PAIR(X, "hipDrvMemcpy3D", COPY, ".", gpu_call)                                               \
  HIP_PAIR(X, "hipMemsetD8", COPY, "..n", gpu_call)                                                \
  HIP_PAIR(X, "hipMemsetD16", COPY, "..2", gpu_call)                                               \
  HIP_PAIR(X, "hipMemsetD32", COPY, "..4", gpu_call)                                               \
  X("hipExtLaunchKernel", LAUNCH, ".GG..q...", gpu_launch_stub)                                    \
  X("hipModuleLaunchKernel", LAUNCH, "........q..", gpu_launch_function)                           \
  X("hipCtxSynchronize", WAIT, "", gpu_call)

// Those entry points of OpenMP and OpenACC whose arguments matter. The rest are only timed.
#define DIRECTIVE_CALLS(X)                                                                         \
  X("__tgt_target_kernel", LAUNCH, "......", target_kernel)                                        \
  X("__tgt_target_data_begin_mapper", WRITE, ".........", target_enter)                            \
  X("__tgt_target_data_end_mapper", READ, ".........", target_exit)                                \
  X("__tgt_target_data_update_mapper", WRITE, ".........", target_update)                          \
  X("GOMP_target_ext", LAUNCH, ".........", gomp_kernel)                                           \
  X("GOMP_target_data_ext", WRITE, ".....", gomp_begin_data)                                       \
  X("GOMP_target_end_data", READ, "", gomp_end_data)                                               \
  X("GOMP_target_enter_exit_data", WRITE, ".......", gomp_enter_or_exit)                           \
  X("GOMP_target_update_ext", WRITE, ".......", gomp_update)                                       \
  X("GOACC_parallel_keyed", LAUNCH, DEVICE_VARIADIC, gomp_kernel)                                  \
  X("GOACC_data_start", WRITE, ".....", gomp_begin_data)                                           \
  X("GOACC_data_end", READ, "", gomp_end_data)                                                     \
  X("GOACC_enter_data", WRITE, DEVICE_VARIADIC, gomp_enter)                                        \
  X("GOACC_exit_data", READ, DEVICE_VARIADIC, gomp_exit)                                           \
  X("GOACC_update", WRITE, DEVICE_VARIADIC, gomp_update)                                           \
  X("omp_target_alloc", ALLOC, "n.", device_returns_handle)                                        \
  X("omp_target_free", FREE, "..", device_returns_status)                                          \
  X("omp_target_memcpy", COPY, "tfn....", target_copy)                                             \
  X("acc_malloc", ALLOC, "n", device_returns_handle)                                               \
  X("acc_free", FREE, ".", device_returns_status)                                                  \
  X("acc_memcpy_to_device", WRITE, "Tfn", device_returns_nothing)                                  \
  X("acc_memcpy_from_device", READ, "tFn", device_returns_nothing)

#define DEVICE_CALLS(X)                                                                            \
  OPENCL_CALLS(X) CUDA_RUNTIME_CALLS(X) CUDA_DRIVER_CALLS(X) HIP_CALLS(X) DIRECTIVE_CALLS(X)

#endif
