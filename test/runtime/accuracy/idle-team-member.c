// One of two threads idles for half of each loop. The waiting is the team's time outside the body.
// RUN: %cc -O2 %openmp %s -o %t
// RUN: env OMP_WAIT_POLICY=active %shares step free %t 2000
// RUN: env OMP_WAIT_POLICY=active %shares step free %t 20
// RUN: env OMP_WAIT_POLICY=passive %shares step free,pinned %t 2000
// RUN: env OMP_WAIT_POLICY=passive %shares step free,pinned %t 20
#include <stdatomic.h>
#include <stdlib.h>

#include "truth.h"

static atomic_llong in_body_ns, in_work_ns;

static void work(long long ns) {
  SPIN(ns);
}

static void blur(long long ns) {
#pragma omp parallel num_threads(2)
  {
    long long entered = now_ns();
#pragma omp for schedule(static) nowait
    for (int i = 0; i < 2; i++) {
      long long start = now_ns();
      work(ns >> i);
      in_work_ns += now_ns() - start;
    }
    in_body_ns += now_ns() - entered;
  }
}

PROF_PIPELINE static void step(long long ns) {
  long long start = now_ns();
  blur(ns);
  long long wall = now_ns() - start;
  truth_add(0, "step/blur/blur (parallel loop)/work", atomic_exchange(&in_work_ns, 0) / 2);
  truth_add(1, "step/blur/blur (parallel loop)/(waiting for parallel tasks)",
            wall - (atomic_exchange(&in_body_ns, 0) / 2));
}

int main(int count, char **arguments) {
  long long ns = strtoll(arguments[count - 1], NULL, 10) * US;
  for (long long end = now_ns() + (1100 * MS); now_ns() < end;)
    step(ns);
  truth_print();
}
