// An unknown option fails the compile, by name and without a crash.
// RUN: rm -f %t.o && not %cc %opt(colour=red) -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: test ! -e %t.o
// CHECK:     error: libprof: {{.*}}colour
// CHECK-NOT: PLEASE submit
int main(void) {}
