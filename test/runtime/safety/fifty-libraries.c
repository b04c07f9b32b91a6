// Python loads fifty instrumented libraries RTLD_LOCAL: one sampler, one table.
// RUN: rm -rf %t.d && mkdir %t.d && %cc -O2 -shared -fPIC %s -o %t.so
// RUN: for i in $(seq 50); do cp %t.so %t.d/$i.so; done
// RUN: env PROF_OUTPUT=%t.json %python -c 'import ctypes, glob, os; \
// RUN:   [ctypes.CDLL(path, os.RTLD_LOCAL).work() for path in glob.glob("%t.d/*.so")]; \
// RUN:   print("threads", len(os.listdir("/proc/self/task")))' 2>&1 | FileCheck %s
// CHECK:     threads 2
// CHECK:     50 runs
// CHECK:     libprof configuration
// CHECK-NOT: libprof configuration
#include "truth.h"

PROF_PIPELINE void work(void) {
  SPIN(MS);
}
