// To run by hand on a GPU; see docs/reference/devices.md. Each pipeline uses CUDA in one way, and
// prints what it measured itself to hold against the table. A kernel times itself by the device's
// clock.
#include <chrono>
#include <cstdio>
#include <cuda.h>
#include <thread>
#include <vector>

#include "prof.h"

enum { RUNS = 10, MS = 1000000, WORDS = 1 << 20, BYTES = WORDS * sizeof(unsigned) };

__device__ unsigned long long busy_ns;

__device__ unsigned long long device_ns() {
  unsigned long long ns;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns));
  return ns;
}

namespace img {
template <int Step> __global__ void slow(unsigned *words, unsigned ns) {
  unsigned long long start = device_ns();
  while (device_ns() - start < ns) {
  }
  atomicAdd(words, Step);
  atomicAdd(&busy_ns, device_ns() - start);
}
} // namespace img

extern "C" __global__ void fast(unsigned *words) {
  atomicAdd(words, 1);
}

static int failures;
#define CHECK(call) ((call) && (printf("failed: %s\n", #call), ++failures))

static unsigned *device, *pinned;
static std::vector<unsigned> host(WORDS);
static cudaStream_t streams[2];
static cudaEvent_t start, end;
static float event_ms;
static cudaGraphExec_t graph;
static CUfunction function;

PROF_PIPELINE static void events() {
  unsigned *words = nullptr;
  CHECK(cudaMalloc(&words, BYTES));
  CHECK(cudaMemcpy(words, host.data(), BYTES, cudaMemcpyHostToDevice));
  CHECK(cudaEventRecord(start));
  img::slow<1><<<1, 1>>>(words, 20 * MS);
  CHECK(cudaEventRecord(end));
  fast<<<1, 32>>>(words);
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaMemcpy(host.data(), words, BYTES, cudaMemcpyDefault));
  CHECK(cudaFree(words));
  float ms = 0;
  CHECK(cudaEventElapsedTime(&ms, start, end));
  event_ms += ms;
}

PROF_PIPELINE static void blocking_read() {
  img::slow<2><<<1, 1, 0, streams[0]>>>(device, 10 * MS);
  CHECK(cudaMemcpy(host.data(), device, BYTES, cudaMemcpyDeviceToHost));
  CHECK(cudaStreamSynchronize(streams[0]));
}

PROF_PIPELINE static void blocking_write() {
  img::slow<2><<<1, 1>>>(device, 10 * MS);
  CHECK(cudaMemcpy(device + 1, pinned, BYTES / 2, cudaMemcpyHostToDevice));
}

PROF_PIPELINE static void pageable_read() {
  img::slow<2><<<1, 1, 0, streams[1]>>>(device, 10 * MS);
  CHECK(cudaMemcpyAsync(host.data(), device, BYTES, cudaMemcpyDeviceToHost, streams[1]));
}

PROF_PIPELINE static void two_streams() {
  for (cudaStream_t stream : streams) {
    img::slow<3><<<1, 1, 0, stream>>>(device, 5 * MS);
    CHECK(cudaMemcpyAsync(pinned, device, BYTES, cudaMemcpyDeviceToHost, stream));
  }
  for (cudaStream_t stream : streams)
    CHECK(cudaStreamSynchronize(stream));
}

PROF_PIPELINE static void left_running() {
  cudaLaunchConfig_t configuration = {1, 1, 0, streams[1], nullptr, 0};
  CHECK(cudaLaunchKernelEx(&configuration, img::slow<4>, device, 3U * MS));
}

// Another thread launches and copies while this one captures, in the strictest mode.
PROF_PIPELINE static void capture() {
  cudaGraph_t captured = nullptr;
  CHECK(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
  img::slow<5><<<1, 1, 0, streams[0]>>>(device, 2 * MS);
  std::thread([] {
    fast<<<1, 1, 0, streams[1]>>>(device);
    CHECK(cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, streams[1]));
  }).join();
  CHECK(cudaMemcpyAsync(pinned, device, BYTES, cudaMemcpyDeviceToHost, streams[0]));
  CHECK(cudaStreamEndCapture(streams[0], &captured));
  size_t nodes = 0;
  CHECK(cudaGraphGetNodes(captured, nullptr, &nodes) || nodes != 2);
  CHECK(cudaGraphInstantiate(&graph, captured));
}

PROF_PIPELINE static void replay() {
  CHECK(cudaGraphLaunch(graph, streams[0]));
  CHECK(cudaStreamSynchronize(streams[0]));
}

PROF_PIPELINE static void driver() {
  CUdeviceptr words = 0;
  unsigned ns = 4 * MS;
  void *arguments[] = {&words, &ns};
  CUlaunchConfig configuration = {1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, 0};
  CHECK(cuMemAlloc(&words, BYTES));
  CHECK(cuMemcpyHtoD(words, host.data(), BYTES));
  CHECK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  CHECK(cuLaunchKernelEx(&configuration, function, arguments, nullptr));
  CHECK(cuMemcpyDtoH(host.data(), words, BYTES));
  CHECK(cuCtxSynchronize());
  CHECK(cuMemFree(words));
}

PROF_PIPELINE static void many_launches() {
  for (int i = 0; i < 1000; i++)
    fast<<<1, 1, 0, streams[1]>>>(device);
  CHECK(cudaStreamSynchronize(streams[1]));
}

static void measure(const char *name, void (*pipeline)()) {
  unsigned long long ns = 0;
  CHECK(cudaMemcpyToSymbol(busy_ns, &ns, sizeof ns));
  auto began = std::chrono::steady_clock::now();
  for (int i = 0; i < RUNS; i++)
    pipeline();
  std::chrono::duration<double, std::milli> wall = std::chrono::steady_clock::now() - began;
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaMemcpyFromSymbol(&ns, busy_ns, sizeof ns));
  printf("%-15s wall %8.3f ms, slow kernels %8.3f ms\n", name, wall.count(), ns / 1e6);
}
#define MEASURE(pipeline) measure(#pipeline, pipeline)

int main() {
  CHECK(cudaMalloc(&device, BYTES) || cudaMemset(device, 0, BYTES) ||
        cudaMallocHost(&pinned, BYTES));
  CHECK(cudaStreamCreate(&streams[0]) || cudaEventCreate(&start) || cudaEventCreate(&end));
  CHECK(cudaStreamCreateWithFlags(&streams[1], cudaStreamNonBlocking));
  CHECK(cudaGetFuncBySymbol(&function, (const void *)img::slow<6>));
  MEASURE(events);
  printf("%-15s by its own events %8.3f ms\n", "events", event_ms);
  MEASURE(blocking_read);
  MEASURE(blocking_write);
  MEASURE(pageable_read);
  MEASURE(two_streams);
  MEASURE(left_running);
  MEASURE(capture);
  MEASURE(replay);
  MEASURE(driver);
  MEASURE(many_launches);
  unsigned sum = 0;
  CHECK(cudaMemcpy(&sum, device, sizeof sum, cudaMemcpyDeviceToHost) || cudaGetLastError());
  fast<<<1, 1>>>(device); // its events go with the context
  CHECK(cudaDeviceReset());
  CHECK(cudaMalloc(&device, BYTES) || cudaDeviceSynchronize());
  printf("result %u %u, %d failures\n", sum, host[0], failures);
  return failures != 0;
}
