// Each return of setjmp closes the scopes left and resets the token, from slots that survive a jump.
// REQUIRES: x86-64
// RUN: %cc -O2 %s %ir | %tokens | FileCheck %s
#include <setjmp.h>

jmp_buf target;

// CHECK:      call i64 @libprof_v3_jump_mark
// CHECK-NEXT: store volatile
// CHECK-NEXT: setjmp
// CHECK-NEXT: [[MARK:%[0-9]+]] = load volatile
// CHECK-NEXT: @libprof_v3_jump_landed(i64 [[MARK]])
// CHECK-NEXT: [[TOKEN:%[0-9]+]] = load volatile
// CHECK-NEXT: SET [[TOKEN]]
int landed(void) {
  if (setjmp(target))
    return 1;
  return 0;
}
