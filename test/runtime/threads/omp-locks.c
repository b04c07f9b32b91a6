// A member that waits for an OpenMP lock shows what its holder does, from their loop downwards.
// RUN: %cc -O2 %openmp %s -o %t && %profile %t && %rows %t.json | FileCheck %s
// CHECK: /omp critical/thread in_critical (parallel loop)/in_critical (parallel loop)/work function
// CHECK: /omp_set_lock/thread under_lock (parallel loop)/under_lock (parallel loop)/work function
// CHECK: /omp_set_nest_lock/thread {{.*}}/work function
#include <omp.h>

#include "burn.h"

PROF_KEEP static void work(void) {
  BURN_MS(40);
}

PROF_PIPELINE static void in_critical(void) {
#pragma omp parallel num_threads(2)
#pragma omp critical
  work();
}

PROF_PIPELINE static void under_lock(void) {
  omp_lock_t lock;
  omp_init_lock(&lock);
#pragma omp parallel num_threads(2)
  {
    omp_set_lock(&lock);
    work();
    omp_unset_lock(&lock);
  }
}

PROF_PIPELINE static void under_nested_lock(void) {
  omp_nest_lock_t lock;
  omp_init_nest_lock(&lock);
#pragma omp parallel num_threads(2)
  {
    omp_set_nest_lock(&lock);
    omp_set_nest_lock(&lock);
    omp_unset_nest_lock(&lock);
    work();
    omp_unset_nest_lock(&lock);
  }
}

int main(void) {
  in_critical();
  under_lock();
  under_nested_lock();
}
