// A static program needs only -lprof_rt, and its own names cannot clash with the runtime's.
// RUN: %cc -O2 -static -Wl,--fatal-warnings %s -o %t -L%prefix/lib -lprof_rt
// RUN: %profile %t && %rows %t.json | %match %s
// CHECK:      pipeline job_start runs=3 queries=0
// CHECK-NEXT: job_start/inner region
#include "truth.h"

PROF_PIPELINE void job_start(void) {
  PROF_REGION("inner");
  SPIN(10 * MS);
}

int main(void) {
  for (int i = 0; i < 3; i++)
    job_start();
}
