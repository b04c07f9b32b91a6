// -g changes no instruction: GCC compiles the file with and without it, and compares.
// RUN: %cc -O2 -g -fcompare-debug -fopenmp -c %s -o %t.o
#include <prof.h>
#include <unistd.h>

int next(int);

static void stage(float *values, int count) {
  for (int i = 0; i < count; i++)
    values[i] *= values[i];
}

int walk(float *values, int count) {
  stage(values, count);
  usleep(1);
  return next(count);
}

PROF_PIPELINE void frame(float *values, int count) {
#pragma omp parallel
  stage(values, count);
}
