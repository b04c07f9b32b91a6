// A function that reads its return address finds its real caller there, not the runtime's wrapper.
// RUN: for level in -O0 -O2; do \
// RUN:   %cc $level -rdynamic %s -o %t && %t | FileCheck %s || exit; done
// CHECK:      direct main
// CHECK-NEXT: inlined main
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

static volatile int trips = 1;

__attribute__((noinline)) void *direct(void) {
  for (int i = 0; i < trips; i++) {
  }
  return __builtin_return_address(0);
}

__attribute__((always_inline)) static inline void *caller(void) {
  return __builtin_return_address(0);
}

__attribute__((noinline)) void *inlined(void) {
  for (int i = 0; i < trips; i++) {
  }
  return caller();
}

static const char *name_at(void *address) {
  Dl_info info;
  return dladdr(address, &info) && info.dli_sname ? info.dli_sname : "unknown";
}

int main(void) {
  printf("direct %s\n", name_at(direct()));
  printf("inlined %s\n", name_at(inlined()));
}
