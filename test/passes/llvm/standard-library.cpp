// A loop from the standard library is billed to the stage that uses it.
// REQUIRES: x86-64
// RUN: %cxx -O2 %s %ir | %tokens | FileCheck %s --implicit-check-not=CHILD
#include <numeric>

static int total(const int *values, int n) {
  return std::accumulate(values, values + n, 0);
}

// CHECK: CHILD total
int mean(const int *values, int n) {
  return total(values, n) / n;
}
