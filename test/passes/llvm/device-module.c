// The device half of an offloading compile is left alone, though its triple is the host's.
// RUN: %cc -O2 %openmp -Xclang -fopenmp-is-device %s %ir | FileCheck %s --implicit-check-not=libprof_
// CHECK: define {{.*}}@clear
#pragma omp declare target
void clear(volatile int *values, int n) {
  for (int i = 0; i < n; i++)
    values[i] = 0;
}
#pragma omp end declare target
