// However the program ends, it does so as it would have, and the sampler does not keep it alive.
// RUN: %unchanged %plain_cc -O2 -DWORKER_EXITS %s && grep 'exit status 3' %t.out
// RUN: %rows %t.json | grep 'pipeline finale runs=1'
// RUN: %unchanged %plain_cc -O2 -DMAIN_LEAVES %s && grep 'exit status 0' %t.out
// RUN: %rows %t.json | grep 'pipeline finale runs=1'
// RUN: %unchanged %plain_cc -O2 -DCANCEL %s && grep 'exit status 0' %t.out
// RUN: %rows %t.json | grep 'pipeline finale runs=1'
// RUN: %unchanged %plain_cc -O2 -DAT_ONCE %s && grep 'exit status 4' %t.out
// RUN: test ! -e %t.json
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "truth.h"

static atomic_int has_started;

PROF_PIPELINE static void *finale(void *unused) {
  has_started = 1;
  SPIN(20 * MS);
#if defined(WORKER_EXITS)
  exit(3);
#elif defined(AT_ONCE)
  _exit(4);
#elif defined(CANCEL)
  pause();
#endif
  puts("finale");
  return unused;
}

PROF_PIPELINE static void busy(void) {
  SPIN(10 * US);
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, finale, NULL);
  while (!has_started)
    busy();
#if defined(MAIN_LEAVES)
  pthread_exit(NULL);
#elif defined(CANCEL)
  void *result;
  pthread_cancel(thread);
  pthread_join(thread, &result);
  return result != PTHREAD_CANCELED;
#else
  for (;;)
    busy();
#endif
}
