// A nested pipeline has its own table and is one row in its caller's. Re-entry is one run, however
// deep, and a query that a pipeline makes of itself does not void the run.
// RUN: %cc -O2 %s -o %t && %profile %t && %rows %t.json | %match %s
// CHECK:      pipeline (process) runs=1 queries=0
// CHECK-NEXT: (process)/main function
// CHECK-NEXT: (process)/main/outer pipeline
// CHECK-NEXT: pipeline inner runs=5 queries=5
// CHECK-NEXT: inner/leaf function
// CHECK-NEXT: pipeline outer runs=5 queries=0
// CHECK-NEXT: outer/inner pipeline
// CHECK-NEXT: outer/leaf function
// CHECK-NEXT: end
#include "truth.h"

static void leaf(void) {
  SPIN(8 * MS);
}

PROF_PIPELINE static void inner(int depth) {
  if (depth < 0) {
    prof_query();
    return;
  }
  inner(depth - 1);
  if (depth == 0)
    leaf();
}

int main(void) {
  for (int i = 0; i < 5; i++) {
    prof_pipeline_begin("outer");
    inner(1000);
    prof_pipeline_begin("outer");
    leaf();
    prof_pipeline_end();
    prof_pipeline_end();
  }
}
