// One flag and no marks give a table at exit, and the exit status is the program's.
// RUN: %cc -O2 %s -o %t
// RUN: (env PROF_RATE=5000 %t 2>%t.err || echo "status $?") | grep -x "status 7"
// RUN: %retry FileCheck %s < %t.err
// RUN: not grep -E '.{101}' %t.err
// CHECK: process
// CHECK: main
// CHECK: crunch
// CHECK: compiler {{(clang|gcc) [0-9.]+ -O2}}
// CHECK: 5{{,?}}000 Hz asked
#include "truth.h"

static void crunch(void) {
  SPIN(60 * MS);
}

int main(void) {
  crunch();
  return 7;
}
