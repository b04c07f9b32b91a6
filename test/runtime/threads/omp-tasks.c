// A task is billed under the row that created it, wherever and whenever a member runs it.
// RUN: %cc -O2 %openmp %s -o %t && %profile OMP_WAIT_POLICY=passive %t > %t.truth
// RUN: %rows %t.json | %match %s --implicit-check-not='{{.*(taskwait|parallel tasks.)/.*}}'
// RUN: %cc -O0 %openmp %s -o %t && %profile OMP_WAIT_POLICY=passive %t > %t.truth
// RUN: %rows %t.json | %match %s --implicit-check-not='{{.*(taskwait|parallel tasks.)/.*}}'
// CHECK: pipeline at_barrier runs=1 queries=0
// CHECK: at_barrier/at_barrier (parallel loop)/submit/submit (task)/work function
// CHECK: pipeline in_join runs=1 queries=0
// CHECK: in_join/in_join (parallel loop)/submit/submit (task)/work function
// CHECK: pipeline looped runs=1 queries=0
// CHECK: looped/looped (parallel loop)/looped (task)/work function
// CHECK: pipeline recursive runs=1 queries=0
// CHECK: recursive/recursive (parallel loop)/split/work function
// CHECK: pipeline undeferred runs=1 queries=0
// CHECK: undeferred/undeferred (task)/work function
//
// Both members work in the final join, and all the thread time that they measured is billed.
// RUN: %retry jq -e --slurpfile truth %t.truth '.pipelines[] | select(.name == "in_join") | .rows[] \
// RUN:   | select(.name == "work") | .thread_ns / $truth[0] | . > 0.85 and . < 1.15' %t.json
#include "truth.h"

static _Atomic long long worked_ns;

PROF_KEEP static void work(void) {
  long long start = now_ns();
  SPIN(5 * MS);
  worked_ns += now_ns() - start;
}

static void submit(void) {
#pragma omp task
  work();
}

PROF_PIPELINE static void at_barrier(void) {
#pragma omp parallel num_threads(2)
  {
#pragma omp master
    for (int i = 0; i < 20; i++)
      submit();
#pragma omp barrier
  }
}

PROF_PIPELINE static void in_join(void) {
#pragma omp parallel num_threads(2)
  for (int i = 0; i < 50; i++)
    submit();
}

PROF_PIPELINE static void looped(void) {
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp taskloop grainsize(1)
  for (int i = 0; i < 20; i++)
    work();
}

PROF_KEEP static void split(int depth) {
  for (int i = 0; i < (depth == 4 ? 20 : 1); i++) // the first call's row must be seen too
    work();
  for (int i = 0; depth && i < 2; i++) {
#pragma omp task
    split(depth - 1);
  }
#pragma omp taskwait
}

PROF_PIPELINE static void recursive(void) {
#pragma omp parallel num_threads(2)
#pragma omp single
  split(4);
}

PROF_PIPELINE static void undeferred(void) {
  for (int i = 0; i < 20; i++) {
#pragma omp task if (0)
    work();
  }
}

int main(void) {
  at_barrier();
  worked_ns = 0;
  in_join();
  printf("%lld\n", (long long)worked_ns);
  looped();
  recursive();
  undeferred();
}
