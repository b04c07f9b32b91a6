// A tail call stays a jump wherever it could be part of a cycle.
// REQUIRES: x86-64
// RUN: %cc -O2 %s %ir | %tokens | FileCheck %s
#include <prof.h>

int elsewhere(int);

// CHECK-LABEL: @must(
// CHECK:       SET
// CHECK-NEXT:  MARK
// CHECK-NEXT:  musttail call i32 @elsewhere
// CHECK-NEXT:  ret
PROF_KEEP int must(int x) {
  __attribute__((musttail)) return elsewhere(x);
}

// CHECK-LABEL: @may(
// CHECK:       IS_FIRST
// CHECK:       call i32 @elsewhere
// CHECK:       LEAVE %
// CHECK:       libprof.jump:
// CHECK-NEXT:  [[RESULT:%.*]] = tail call i32 @elsewhere
// CHECK-NEXT:  ret i32 [[RESULT]]
PROF_KEEP int may(int x) {
  return x ? elsewhere(x) : 7;
}

PROF_KEEP int leaf(int x) {
  return x * x;
}

// CHECK-LABEL: @to_leaf(
// CHECK-NOT:   IS_FIRST
// CHECK:       call {{.*}}@leaf
// CHECK-NEXT:  LEAVE %
PROF_KEEP int to_leaf(int x) {
  return leaf(x);
}
