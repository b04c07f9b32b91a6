// A team's work is billed under the function that started it, with its threads counted.
// RUN: %cc -O2 %openmp %s -o %t && %profile %t && %rows %t.json | %match %s
// RUN: %retry jq -e '.pipelines[1] | ([.rows[].thread_ns] | add) / .wall_ns | round == 3' %t.json
// CHECK:      pipeline frame runs=4 queries=0
// CHECK-NEXT: frame/blur function
// CHECK-NEXT: frame/blur/blur (parallel loop) parallel
// CHECK:      frame/blur/blur (parallel loop)/row function
#include "truth.h"

static void row(void) {
  SPIN(5 * MS);
}

static void blur(void) {
#pragma omp parallel for num_threads(3)
  for (int y = 0; y < 12; y++)
    row();
}

PROF_PIPELINE static void frame(void) {
  blur();
}

int main(void) {
  for (int i = 0; i < 4; i++)
    frame();
}
