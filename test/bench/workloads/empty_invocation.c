/* Prints the nanoseconds for clock_gettime, an empty marked pipeline and an empty named one, each
 * on the slowest of the threads that run it at once. */
#include "batches.h"

#include <prof.h>
#include <stdio.h>

__attribute__((noinline)) PROF_PIPELINE static void marked(void) {
  __asm__ volatile("");
}

static void read_clocks(int count) {
  struct timespec now;
  while (count--)
    clock_gettime(CLOCK_MONOTONIC, &now);
}

static void invoke_marked(int count) {
  while (count--)
    marked();
}

static void invoke_named(int count) {
  while (count--) {
    prof_pipeline_begin("named");
    prof_pipeline_end();
  }
}

static double slowest_thread_ns(void (*batch)(int)) {
  double slowest = 0;
#pragma omp parallel reduction(max : slowest)
  slowest = median_ns(batch, 2000);
  return slowest;
}

int main(void) {
  printf("%f\n", slowest_thread_ns(read_clocks));
  printf("%f\n", slowest_thread_ns(invoke_marked));
  printf("%f\n", slowest_thread_ns(invoke_named));
}
