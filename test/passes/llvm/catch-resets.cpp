// A function that catches puts the token back, though it has none of its own. A cleanup does not.
// REQUIRES: x86-64
// RUN: %cxx -O2 %s %ir | %tokens | FileCheck %s
#include <prof.h>

void risky();
struct Guard {
  ~Guard();
};

// CHECK-LABEL: @_Z7catchesv(
// CHECK:       [[TOKEN:%[0-9]+]] = READ
// CHECK:       landingpad
// CHECK:       SET [[TOKEN]]
PROF_SKIP void catches() {
  try {
    risky();
  } catch (...) {
  }
}

// CHECK-LABEL: @_Z9cleans_upv(
// CHECK-NOT:   READ
// CHECK:       resume
PROF_SKIP void cleans_up() {
  Guard guard;
  risky();
}
