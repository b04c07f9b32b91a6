// The stub is the host's assembly, so it must not be among what GCC hands to a device's compiler.
// REQUIRES: gcc
// RUN: %cc -O2 -fopenmp -c %s -o %t.o
// RUN: objdump -h %t.o | FileCheck %s --implicit-check-not offload_lto_.asm
// CHECK-DAG: offload_lto_.decls
// CHECK-DAG: libprof_v3_load
int main(void) {
  int value = 1;
#pragma omp target map(tofrom : value)
  value--;
  return value;
}
