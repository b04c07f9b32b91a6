// HIP, on a test double: calls and bytes are exact, kernels are named and timed, and the program
// reads the same last errors as without the plugin. Each pipeline is named for what it must count.
// RUN: %plain_cc -shared -fPIC %S/Inputs/hip-double.c -o %t.so
// RUN: %unchanged %plain_cc -O2 %s %t.so && %match %s < %t.out
// RUN: jq -r -f %S/Inputs/counted.jq %t.json | diff - <(echo 7 are right)
// RUN: jq -e '.pipelines[0].kernels == [{name: "blur", device: "Double", calls: 1, device_ns: 5e6}, \
// RUN:   {name: "loaded", device: "Double", calls: 1, device_ns: 2e6}]' %t.json
// CHECK: errors 0 0 9 1 0 0 0
#define __HIP_PLATFORM_AMD__ // NOLINT(bugprone-reserved-identifier)
#include <hip/hip_runtime_api.h>
#include <stdio.h>

#include "prof.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): HIP's name
void __hipRegisterFunction(void *module, const void *stub, const char *function, const char *symbol,
                           int limit, void *tid, void *bid, void *block, void *grid, void *warp);

#define COUNTS(expected, call)                                                                     \
  (prof_pipeline_begin(expected), (void)(call), prof_pipeline_end(),                               \
   printf(" %d", hipGetLastError()))

int main(void) {
  static char stub, host[64];
  const dim3 one = {1, 1, 1};
  void *device = NULL;
  __hipRegisterFunction(NULL, &stub, "blur", "blur", -1, NULL, NULL, NULL, NULL, NULL);
  printf("errors");
  COUNTS("alloc 1 64", hipMalloc(&device, 64));
  COUNTS("launch 2 0", hipLaunchKernel(&stub, (dim3){5, 1, 1}, one, NULL, 0, NULL) ||
                           hipModuleLaunchKernel((hipFunction_t) "loaded", 2, 1, 1, 1, 1, 1, 0,
                                                 NULL, NULL, NULL));
  COUNTS("launch 1 0", hipLaunchKernel(&stub, (dim3){0}, one, NULL, 0, NULL));
  COUNTS("write 1 0", hipMemcpyAsync(device, host, 1 << 20, hipMemcpyHostToDevice, NULL));
  COUNTS("read 1 7", hipMemcpyAsync(host, device, 7, hipMemcpyDefault, NULL));
  hip_Memcpy2D rows = {.srcMemoryType = hipMemoryTypeHost,
                       .dstMemoryType = hipMemoryTypeDevice,
                       .WidthInBytes = 6,
                       .Height = 7};
  COUNTS("write 1 42", hipMemcpyParam2D(&rows));
  hipMemcpy3DParms box = {
      .srcArray = (hipArray_t)&rows, .extent = {2, 3, 5}, .kind = hipMemcpyDeviceToHost};
  COUNTS("read 1 240", hipMemcpy3D(&box));
  printf("\n");
  return hipDeviceSynchronize();
}
