// The runtime fits in what the program leaves it: the usual limit on locked memory, the smallest
// stack, a stack limit below the size of the thread-local data, and no second thread at all.
// REQUIRES: root
// RUN: %cc -O2 -pthread %s -o %t && rm -f %t.link && ln -s %basename_t.tmp.saved.json %t.link
// RUN: %profile prlimit --memlock=8388608 setpriv --bounding-set=-ipc_lock %t lock
// RUN: %rows %t.json | grep 'pipeline step runs=3'
// RUN: %profile %t small-stack %t.link | grep 'pipeline step'
// RUN: test -L %t.link && %rows %t.link | grep 'pipeline step runs=3'
//
// RUN: %t no-threads 2>&1 | FileCheck --implicit-check-not=PROF_RATE %s
// CHECK: pipeline step
// CHECK: 3 runs
// CHECK: sampler thread could not start
// CHECK-NOT: could not start
//
// RUN: %cc -O2 -pthread -DSCRATCH_BYTES=9000000 %s -o %t && %t plain 2>&1 | grep 'pipeline step'
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "truth.h"

#ifndef SCRATCH_BYTES
#define SCRATCH_BYTES 1
#endif

static _Thread_local volatile char scratch[SCRATCH_BYTES];

PROF_PIPELINE static void step(void) {
  scratch[0]++;
  SPIN(10 * MS);
}

static void *report(void *path) {
  free(prof_json());
  return prof_report(stdout) == 0 && prof_save(path) == 0 ? NULL : path;
}

static int report_on_small_stack(char *path) {
  pthread_t thread;
  pthread_attr_t attributes;
  void *failure = path;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN);
  pthread_create(&thread, &attributes, report, path);
  pthread_join(thread, &failure);
  return failure != NULL;
}

int main(int count, char **arguments) {
  if (strcmp(arguments[1], "lock") == 0 && mlockall(MCL_CURRENT | MCL_FUTURE) != 0)
    return 1;
  if (strcmp(arguments[1], "no-threads") == 0) {
    setrlimit(RLIMIT_NPROC, &(struct rlimit){0, 0});
    if (setuid(65534) != 0)
      return 1;
    prof_reset();
  }
  for (int i = 0; i < 3; i++)
    step();
  return count > 2 ? report_on_small_stack(arguments[2]) : 0;
}
