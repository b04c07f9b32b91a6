// A target region on the host device is an offload row under the function that launched it.
// RUN: %cc -O2 %offload %s -o %t
// RUN: %if clang %{ export OMP_TARGET_OFFLOAD=mandatory %} %else %{ true %}
// RUN: %profile %t && %rows %t.json | %match %s
// CHECK:      pipeline step runs=3 queries=0
// CHECK-NEXT: step/launch function
// CHECK-NEXT: step/launch/omp target offload
#include "prof.h"

static double launch(int count) {
  double sum = 0;
#pragma omp target map(tofrom : sum)
  for (int i = 1; i < count; i++)
    sum += 1.0 / i;
  return sum;
}

PROF_PIPELINE static double step(int count) {
  return launch(count);
}

int main(void) {
  double sum = 0;
  for (int i = 0; i < 3; i++)
    sum += step(20000000 + i);
  return sum < 50;
}
