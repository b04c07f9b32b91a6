// A timeout jumps out of its signal handler thousands of times, from wherever it finds the runtime:
// amid the start or end of a run, a region or a task, or a command. Later runs are all counted, and
// are under none of those.
// RUN: %cc -O2 %s -o %t && %profile timeout -s KILL 60 %t
// RUN: %rows %t.json | FileCheck --implicit-check-not='{{attempt|stage|inner}}/later' %s
// RUN: jq -e '[.warnings[].code] - ["late_ticks", "few_samples"] == []' %t.json
// CHECK-DAG: (process)/main/later pipeline
// CHECK-DAG: pipeline attempt runs=100 queries=0
// CHECK-DAG: pipeline inner runs=100 queries=0
// CHECK-DAG: pipeline later runs=1 queries=0
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "seen.h"
#include "truth.h"

static sigjmp_buf timed_out;
static volatile int sink;

static void on_alarm(int number) {
  siglongjmp(timed_out, number);
}

PROF_PIPELINE static void inner(void) {
  sink++;
}

PROF_PIPELINE static void attempt(void) {
  PROF_REGION("stage");
  inner();
}

PROF_PIPELINE static void later(void) {
  UNTIL_SEEN SPIN(MS);
}

int main(void) {
  signal(SIGALRM, on_alarm);
  for (volatile int i = 0; i < 3000; i++) {
    if (!sigsetjmp(timed_out, 1)) {
      ualarm(30, 0);
      for (;;) {
        attempt();
        if (i % 50 == 0)
          prof_start();
      }
    }
    if (prof_task_capture().opaque[1]) // the thread is still in some invocation
      return 1;
  }
  prof_reset();
  for (int i = 0; i < 100; i++)
    attempt();
  later();
}
