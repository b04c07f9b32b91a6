// One of two threads idles for half of each loop. The waiting is the team's time outside the body.
// RUN: %cc -O2 %openmp %s -o %t
// RUN: env OMP_WAIT_POLICY=active %shares step free %t 2000
// RUN: env OMP_WAIT_POLICY=active %shares step free %t 20
// RUN: env OMP_WAIT_POLICY=passive %shares step free,pinned %t 2000
// RUN: env OMP_WAIT_POLICY=passive %shares step free,pinned %t 20
#include <stdlib.h>

#include "truth.h"

static long long starts[2], ends[2];

static void work(long long ns) {
  SPIN(ns);
}

static void blur(long long ns) {
#pragma omp parallel for num_threads(2) schedule(static)
  for (int i = 0; i < 2; i++) {
    starts[i] = now_ns();
    work(ns >> i);
    ends[i] = now_ns();
  }
}

PROF_PIPELINE static void step(long long ns) {
  long long start = now_ns();
  blur(ns);
  long long wall = now_ns() - start;
  long long busy = (ends[0] - starts[0] + ends[1] - starts[1]) / 2;
  truth_add(0, "step/blur/blur (parallel loop)/work", busy);
  truth_add(1, "step/blur/blur (parallel loop)/(waiting for parallel tasks)", wall - busy);
}

int main(int count, char **arguments) {
  long long ns = strtoll(arguments[count - 1], NULL, 10) * US;
  for (long long end = now_ns() + (1100 * MS); now_ns() < end;)
    step(ns);
  truth_print();
}
