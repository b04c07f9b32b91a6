// An exception ends the invocation, also when it passes a handler for another type.
// RUN: %cxx -O2 %s %ir | FileCheck %s
#include <prof.h>

void risky();

// CHECK-LABEL: @_Z5plainv(
// CHECK:       landingpad
// CHECK-NEXT:  cleanup
// CHECK-NEXT:  call void @libprof_v3_leave
// CHECK:       resume
PROF_PIPELINE void plain() {
  risky();
}

// CHECK-LABEL: @_Z9selectivev(
// CHECK:       landingpad
// CHECK-NEXT:  cleanup
// CHECK-NEXT:  catch
PROF_PIPELINE void selective() {
  try {
    risky();
  } catch (int) {
  }
}
