// A plugin for libgomp: a device with memory of its own and no code. It logs each copy's size.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  PLUGIN_VERSION = __GNUC__ < 13   ? 1
                   : __GNUC__ < 14 ? 2
                                   : 3,
  RUNS_OPENMP = 4,
  TYPE_NVIDIA = 5
};

static bool copy(const char *direction, void *to, const void *from, size_t bytes) {
  fprintf(stderr, "%s %zu\n", direction, bytes);
  return memcpy(to, from, bytes) != NULL;
}

// NOLINTBEGIN: libgomp's names and parameters
#define GIVES(type, name, value)                                                                   \
  type GOMP_OFFLOAD_##name(void) {                                                                 \
    return value;                                                                                  \
  }
GIVES(unsigned, version, PLUGIN_VERSION)
GIVES(const char *, get_name, "nvptx")
GIVES(unsigned, get_caps, RUNS_OPENMP)
GIVES(int, get_type, TYPE_NVIDIA)
GIVES(int, get_num_devices, 1)
GIVES(bool, init_device, true)
GIVES(bool, fini_device, true)
GIVES(int, load_image, 0)
GIVES(bool, unload_image, true)
GIVES(bool, dev2dev, false)
GIVES(bool, run, false)
GIVES(bool, free, true)

void *GOMP_OFFLOAD_alloc(int device, size_t bytes) {
  return malloc(bytes);
}
bool GOMP_OFFLOAD_host2dev(int device, void *to, const void *from, size_t bytes) {
  return copy("write", to, from, bytes);
}
bool GOMP_OFFLOAD_dev2host(int device, void *to, const void *from, size_t bytes) {
  return copy("read", to, from, bytes);
}
// NOLINTEND
