// GCC's tasks compute the same with the plugin as without it, on libgomp and on libomp, whose
// entry points for them differ in small ways.
// REQUIRES: gcc
// RUN: export OMP_WAIT_POLICY=passive
// RUN: %plain_cc -O2 -fopenmp -c %s -o %t.plain.o && %cc -O2 -fopenmp -c %s -o %t.o
// RUN: %clang -fopenmp %t.plain.o -o %t.plain && %clang -fopenmp %t.o -o %t
// RUN: %t.plain > %t.expected && %profile %t | diff %t.expected - && %match %s < %t.expected
//
// With the stack that the plain build needs for a loop of many tasks, and a tenth more.
// RUN: %gcc -fopenmp %t.plain.o -o %t.plain && %gcc -fopenmp %t.o -o %t
// RUN: for kb in $(seq 4000 500 16000); do (ulimit -s $kb; %t.plain) &> /dev/null && break; done
// RUN: ulimit -s $((kb * 11 / 10)) && %profile %t | %match %s
// RUN: jq -e '[.pipelines[] | select(.name == "many") | .rows[].tasks] | add == 20000' %t.json
// CHECK:      visits 100 300
// CHECK-NEXT: undeferred 5
// CHECK-NEXT: many 20000
#include <omp.h>
#include <stdio.h>

#include "prof.h"

static long visits;

static void visit(const volatile int *weights) {
  __atomic_fetch_add(&visits, weights[0], __ATOMIC_RELAXED);
}

// An array gives the tasks a copy function.
static void loops(unsigned long long count) {
  int weights[4] = {1};
#pragma omp taskloop firstprivate(weights) num_tasks(4)
  for (long i = 0; i < 100; i++)
    visit(weights);
  printf("visits %ld", visits);
#pragma omp taskloop firstprivate(weights) grainsize(7)
  for (unsigned long long i = 0; i < count; i++)
    visit(weights);
  printf(" %ld\n", visits);
}

static void undeferred(int value) {
#pragma omp task if (0) firstprivate(value)
  printf("undeferred %d\n", value);
}

PROF_PIPELINE static void many(void) {
  int weights[4] = {1};
  visits = 0;
#pragma omp taskloop firstprivate(weights) grainsize(1)
  for (int i = 0; i < 20000; i++)
    visit(weights);
  printf("many %ld\n", visits);
}

int main(int count, char **arguments) {
  (void)arguments;
#pragma omp parallel num_threads(2)
#pragma omp single
  {
    loops(200ULL * count);
    undeferred(5 * count);
  }
  many();
}
