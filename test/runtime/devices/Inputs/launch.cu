// To try by hand with nvcc; see docs/devices.md. On a GPU it prints the kernel's time by events of
// its own, to hold against the table's. With none, every call fails and is counted all the same.
#include <cstdio>

#include "prof.h"

__global__ void settle(float *values) {
  float value = values[threadIdx.x];
  for (int i = 0; i < 5000000; i++)
    value = value * 0.5f + 1;
  values[threadIdx.x] = value;
}

PROF_PIPELINE static float step(cudaEvent_t start, cudaEvent_t end) {
  float host[32] = {};
  float *device = nullptr;
  cudaMalloc(&device, sizeof host);
  cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
  cudaEventRecord(start);
  settle<<<1, 32>>>(device);
  cudaEventRecord(end);
  cudaDeviceSynchronize();
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(device);
  float ms = 0;
  cudaEventElapsedTime(&ms, start, end);
  return ms;
}

int main() {
  cudaEvent_t start = nullptr, end = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  float ms = 0;
  for (int i = 0; i < 10; i++)
    ms += step(start, end);
  printf("settle: %.3f ms, %s\n", ms, cudaGetErrorString(cudaGetLastError()));
}
