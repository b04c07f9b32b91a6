// A plugin that has launched a kernel can be unloaded, though the profiler keeps its device library.
// RUN: %plain_cc -shared -fPIC %S/Inputs/hip-double.c -o %t.hip.so
// RUN: %cc -O2 -shared -fPIC -DPLUGIN %s %t.hip.so -o %t.so
// RUN: %plain_cc %s -o %t && %profile %t %t.so
// RUN: jq -e '[.pipelines[0].kernels[] | .name, .device_ns] == ["blur", 2e6]' %t.json
#ifdef PLUGIN
#define __HIP_PLATFORM_AMD__ // NOLINT(bugprone-reserved-identifier)
#include <hip/hip_runtime_api.h>

int launch(void) {
  return hipModuleLaunchKernel((hipFunction_t) "blur", 2, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL) ||
         hipDeviceSynchronize();
}
#else
#include <dlfcn.h>
#include <stddef.h>

int main(int count, char **arguments) {
  void *plugin = dlopen(arguments[count - 1], RTLD_LAZY);
  if (!plugin || ((int (*)(void))dlsym(plugin, "launch"))() || dlclose(plugin))
    return 1;
  return dlopen(arguments[count - 1], RTLD_LAZY | RTLD_NOLOAD) != NULL;
}
#endif
