// The share of a pipeline's thread time that was on a processor is what the thread's clock says.
// RUN: %cc -O2 %s -o %t && %profile %t > %t.share
// RUN: %retry jq -e --slurpfile truth %t.share '[.pipelines[1, 2].cpu | .running_ns / .watched_ns] | \
// RUN:   (.[0] - $truth[0] | fabs) < 0.15 and .[1] < 0.1' %t.json
// RUN: %retry %prof report %t.json | FileCheck %s
// CHECK: pipeline {{compute|rest}}
// CHECK: % on a CPU
#include <unistd.h>

#include "truth.h"

static double cpu_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return ((double)now.tv_sec * 1e9) + (double)now.tv_nsec;
}

PROF_PIPELINE static double compute(void) {
  double start_cpu_ns = cpu_ns();
  long long start_ns = now_ns();
  SPIN(400 * MS);
  return (cpu_ns() - start_cpu_ns) / (double)(now_ns() - start_ns);
}

PROF_PIPELINE static void rest(void) {
  usleep(200000);
}

int main(void) {
  printf("%f\n", compute());
  rest();
}
