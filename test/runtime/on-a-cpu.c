// The kernel says how much of a pipeline's time was on a processor, and of a row's, however short.
// RUN: %cc -O2 %s -o %t && %profile %t > %t.share
// RUN: %retry jq -e --slurpfile truth %t.share \
// RUN:   'def share: .cpu | .running_ns / .watched_ns; \
// RUN:    def row($name): .pipelines[3].rows[] | select(.name == $name) | share; \
// RUN:    ((.pipelines[1] | share) - $truth[0] | fabs) < 0.15 and (.pipelines[2] | share) < 0.1 \
// RUN:    and row("doze") < 0.25 and row("think") > 2 * row("doze")' %t.json
// RUN: %prof report %t.json | FileCheck %s
// CHECK: pipeline {{compute|rest|brief}}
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

PROF_KEEP static void think(void) {
  SPIN(400 * US);
}

// Through a pointer, it is a call that libprof does not know.
PROF_KEEP static void doze(void) {
  int (*volatile unknown)(useconds_t) = usleep;
  unknown(350);
  __asm__ volatile(""); // no tail call
}

PROF_PIPELINE static void brief(void) {
  think();
  doze();
}

int main(void) {
  printf("%f\n", compute());
  rest();
  for (int i = 0; i < 500; i++)
    brief();
}
