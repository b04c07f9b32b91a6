// A known call is bracketed by hooks, unless the module has its own function of that name.
// REQUIRES: x86-64
// RUN: %cc -O2 %s %ir | %tokens | FileCheck %s --implicit-check-not=GATE
int usleep(unsigned);
volatile int sink;

__attribute__((noinline)) int pause(void) {
  return sink;
}

// CHECK:      [[OPEN:%[0-9]+]] = GATE
// CHECK-NEXT: [[TOKEN:%[0-9]+]] = call i64 @libprof_v3_call_begin(i64 [[OPEN]])
// CHECK-NEXT: call i32 @usleep
// CHECK-NEXT: call void @libprof_v3_call_end(i64 [[TOKEN]])
int nap(void) {
  return usleep(pause());
}
