// Each compiler vectorises the same loops, at the same widths, with and without the plugin.
// RUN: remarks=%if gcc %{"-ftree-vectorize -fopt-info-vec-optimized"%} %else %{-Rpass=loop-vectorize%}
// DEFINE: %{build} = -fopenmp $remarks -c %s -o %t.o 2>&1 | grep vectorized | sort -u
// RUN: for level in 2 3; do \
// RUN:   %plain_cc -O$level %{build} > %t.plain && \
// RUN:   %cc -O$level %{build} > %t.profiled && diff %t.plain %t.profiled || exit 1; \
// RUN: done
// RUN: FileCheck %s < %t.profiled
#include <prof.h>

static int clamp(int x) {
  return x < 0 ? 0 : x;
}

static void rectify(int *values, int n) {
  // CHECK-DAG: loops.c:[[@LINE+1]]:{{.*}}vectorized
  for (int i = 0; i < n; i++)
    values[i] = clamp(values[i]);
}

static int weigh(const int *values, int n) {
  int sum = 0;
  // CHECK-DAG: loops.c:[[@LINE+1]]:{{.*}}vectorized
  for (int i = 0; i < n; i++)
    sum += values[i] * i;
  return sum;
}

PROF_PIPELINE int layer(int *values, int n) {
  PROF_REGION("layer");
  rectify(values, n);
  return weigh(values, n);
}

static void smooth(float *restrict out, const float *restrict in) {
  // CHECK-DAG: loops.c:[[@LINE+1]]:{{.*}}vectorized
  for (int x = 0; x < 1024; x++)
    out[x] = in[x] + in[x + 1024];
}

void sweep(float *restrict out, const float *restrict in, long rows) {
#pragma omp parallel for
  for (long y = 0; y < rows; y++)
    smooth(out + (1024 * y), in + (1024 * y));
}
