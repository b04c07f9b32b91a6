// Work before and after main is profiled.
// RUN: %unchanged %plain_cxx -O2 %s && %rows %t.json | FileCheck %s
// RUN: %unchanged %plain_cxx -O2 -static %s -L%prefix/lib -lprof_rt && %rows %t.json | FileCheck %s
// CHECK: pipeline outside runs=4
#include <cstdlib>

#include "truth.h"

PROF_PIPELINE static void outside() {
  SPIN(5 * MS);
  puts("outside");
}

static struct Global {
  Global() noexcept {
    outside();
  }
  ~Global() {
    outside();
  }
} global;

__attribute__((destructor)) static void last() {
  outside();
}

int main() {
  return atexit(outside);
}
