// The plugin changes no decision of the vectoriser.
// RUN: %plain_cc -O2 -Rpass=loop-vectorize -c %s -o %t.o 2> %t.plain
// RUN: %cc -O2 -Rpass=loop-vectorize -c %s -o %t.o 2> %t.profiled
// RUN: diff %t.plain %t.profiled
// RUN: FileCheck %s < %t.profiled
// CHECK-COUNT-2: vectorized loop
#include <prof.h>

static int clamp(int x) {
  return x < 0 ? 0 : x;
}

static void rectify(int *values, int n) {
  for (int i = 0; i < n; i++)
    values[i] = clamp(values[i]);
}

PROF_PIPELINE int layer(int *values, int n) {
  rectify(values, n);
  int sum = 0;
  for (int i = 0; i < n; i++)
    sum += values[i] * i;
  return sum;
}
