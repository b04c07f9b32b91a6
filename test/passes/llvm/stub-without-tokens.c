// An object with no tokens still loads the runtime, for the calls of prof.h.
// RUN: %cc -O2 -c %s -o %t.o && llvm-nm %t.o | FileCheck %s
// CHECK: libprof_module_calls
// CHECK: libprof_v3_load
int twice(int x) {
  return 2 * x;
}
