// A loop from the standard library is billed to the stage that uses it.
// RUN: %cxx -O2 %opt(explain) -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=accumulate
#include <numeric>

static int total(const int *values, int n) {
  return std::accumulate(values, values + n, 0);
}

// CHECK: total (inlined into mean): row: it has a loop
int mean(const int *values, int n) {
  return total(values, n) / n;
}
