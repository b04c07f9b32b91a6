// A known call is bracketed by hooks, unless the module has its own function of that name.
// REQUIRES: x86-64
// RUN: %cc -O2 %s %ir | %tokens | FileCheck %s --implicit-check-not=SITE
int usleep(unsigned);
volatile int sink;

__attribute__((noinline)) int pause(void) {
  return sink;
}

// CHECK:      [[SITE:%[0-9]+]] = SITE usleep
// CHECK-NEXT: [[TOKEN:%[0-9]+]] = call i64 @libprof_v2_call_begin(i64 [[SITE]])
// CHECK-NEXT: call i32 @usleep
// CHECK-NEXT: call void @libprof_v2_call_end(i64 [[TOKEN]])
int nap(void) {
  return usleep(pause());
}
