// Inlined stages keep their rows without -g, and the same loops are vectorised.
// RUN: %cc -O3 -fchecking %opt(explain) -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: rm -f %t.plain %t.profiled
// RUN: %plain_cc -O3 -fopt-info-vec=%t.plain -c %s -o %t.o
// RUN: %cc -O3 -fopt-info-vec=%t.profiled -c %s -o %t.o
// RUN: grep -q 'loop vectorized' %t.plain && diff %t.plain %t.profiled

// CHECK-DAG: square (inlined into frame): row: it has a loop
static void square(float *values, int count) {
  for (int i = 0; i < count; i++)
    values[i] *= values[i];
}

// CHECK-DAG: prepare (inlined into frame): row: a stage is inlined into it
static void prepare(float *values, int count) {
  square(values, count);
}

// CHECK-DAG: shift (inlined into frame): row: it has a loop
static void shift(float *values, int count) {
  for (int i = 0; i < count; i++)
    values[i] += 1;
}

void frame(float *values, int count) {
  prepare(values, count);
  shift(values, count / 2);
}
