/* A parallel loop over the rows of a triangle. An even split gives the last thread most work.
 *
 *   cc -O2 -fopenmp $(prof flags cc) triangle.c -o triangle
 *   OMP_SCHEDULE=static ./triangle
 *   OMP_SCHEDULE=dynamic,16 ./triangle
 */
#include <prof.h>
#include <stdio.h>

enum { POINTS = 4000, STEPS = 40 };

static double energy[POINTS];

PROF_KEEP static void add_pairs(int i) {
  double sum = 0;
  for (int j = 0; j < i; j++)
    sum += 1.0 / (i - j);
  energy[i] += sum;
}

PROF_PIPELINE static void step(void) {
#pragma omp parallel for schedule(runtime)
  for (int i = 0; i < POINTS; i++)
    add_pairs(i);
}

int main(void) {
  for (int i = 0; i < STEPS; i++)
    step();
  printf("the last point has %.2f\n", energy[POINTS - 1]);
}
