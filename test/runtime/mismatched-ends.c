// Ends that match nothing warn once, wherever the table goes, and change nothing else.
// RUN: %cc -O2 %s -o %t
// RUN: %t 2>&1 | grep -c 'prof_region_end' | grep -x 1
// RUN: %profile %t 2>&1 | FileCheck --check-prefix=WARN %s
// RUN: %rows %t.json | %match %s
// WARN:      libprof: "a": prof_region_end does not match
// WARN-NEXT: libprof: prof_pipeline_end has no
// WARN-NEXT: libprof: prof_task_leave has no
// WARN-NEXT: libprof: prof_query was called outside
// WARN-NOT:  libprof
// CHECK:      (process)/main/a region
// CHECK-NEXT: (process)/main/a/b region
// CHECK-NEXT: (process)/main/b region
// CHECK-NEXT: warning region_mismatch
#include "truth.h"

int main(void) {
  for (int i = 0; i < 5; i++) {
    prof_region_begin("a");
    prof_region_begin("b");
    SPIN(4 * MS);
    prof_region_end("a");
    SPIN(4 * MS);
    prof_region_end("b");
    prof_region_end("never begun");
    prof_pipeline_end();
    prof_task_leave();
    prof_query();
  }
}
