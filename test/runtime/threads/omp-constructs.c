// Sections and nested teams are followed, and each way to wait has its row.
// RUN: %cc -O2 %openmp %s -o %t && %profile OMP_WAIT_POLICY=passive OMP_MAX_ACTIVE_LEVELS=2 %t
// RUN: %rows %t.json | %match %s
// CHECK: barrier/barrier (parallel loop)/(waiting for parallel tasks) wait
// CHECK: critical/critical (parallel loop)/omp critical wait
// CHECK: lock/lock (parallel loop)/omp_set_lock wait
// CHECK: nested/nested (parallel loop)/inner/inner (parallel loop)/work function
// CHECK: sections/sections (parallel loop)/other_work function
// CHECK: sections/sections (parallel loop)/work function
// RUN: %retry jq -e '.pipelines[] | select(.name == "nested") \
// RUN:   | ([.rows[].thread_ns] | add) / .wall_ns | . > 2.5 and . < 4.1' %t.json
#include <omp.h>

#include "truth.h"

PROF_KEEP static void work(void) {
  SPIN(100 * MS);
}

PROF_KEEP static void other_work(void) {
  SPIN(90 * MS);
}

PROF_PIPELINE static void barrier(void) {
#pragma omp parallel num_threads(2)
  for (int turn = 0; turn < 2; turn++) {
    if (omp_get_thread_num() == turn)
      work();
#pragma omp barrier
  }
}

PROF_PIPELINE static void critical(void) {
#pragma omp parallel num_threads(3)
#pragma omp critical
  work();
}

PROF_PIPELINE static void lock(void) {
  omp_lock_t turn;
  omp_init_lock(&turn);
#pragma omp parallel num_threads(3)
  {
    omp_set_lock(&turn);
    work();
    omp_unset_lock(&turn);
  }
  omp_destroy_lock(&turn);
}

static void inner(void) {
#pragma omp parallel num_threads(2)
  for (int i = 0; i < 3; i++)
    work();
}

PROF_PIPELINE static void nested(void) {
#pragma omp parallel num_threads(2)
  inner();
}

PROF_PIPELINE static void sections(void) {
#pragma omp parallel sections num_threads(2)
  {
#pragma omp section
    work();
#pragma omp section
    other_work();
  }
}

int main(void) {
  barrier();
  critical();
  lock();
  nested();
  sections();
}
