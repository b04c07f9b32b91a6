// libgomp reads a task reduction through the data pointer of the fork, which the pass replaces.
// RUN: for level in 0 2; do \
// RUN:   %cc -O$level -fchecking -fopenmp %s -o %t && %t && env PROF_RATE=0 %t || exit 1; \
// RUN: done
// RUN: nm %t | grep GOMP_parallel_reductions

int main(void) {
  int sum = 0;
#pragma omp parallel num_threads(2) reduction(task, + : sum)
#pragma omp task in_reduction(+ : sum)
  sum += 21;
#pragma omp parallel num_threads(2) // passes no data at all
  __asm__ volatile("");
  return sum != 42;
}
