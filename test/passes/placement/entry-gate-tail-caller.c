// A function that is reached by a tail call from a wrapped one finds a return address in the
// program, as it does in a plain build, and not in the runtime's wrapper.
// RUN: %cc -O2 -rdynamic %s -o %t && %t | FileCheck %s
// CHECK: called from {{main|relay}}
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

static volatile int trips = 1;

__attribute__((noinline)) void *caller(void) {
  return __builtin_return_address(0);
}

__attribute__((noinline)) void *relay(void) {
  for (int i = 0; i < trips; i++) {
  }
  return caller();
}

int main(void) {
  Dl_info info;
  if (dladdr(relay(), &info))
    printf("called from %s\n", info.dli_sname ? info.dli_sname : info.dli_fname);
}
