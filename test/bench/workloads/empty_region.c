/* Prints the nanoseconds for an empty parallel region of two threads, inside a pipeline. */
#include "batches.h"

#include <prof.h>
#include <stdio.h>

PROF_PIPELINE static void fork_and_join(int count) {
  while (count--) {
#pragma omp parallel num_threads(2)
    __asm__ volatile("");
  }
}

int main(void) {
  printf("%f\n", median_ns(fork_and_join, 100));
}
