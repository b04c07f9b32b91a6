// A thousand live threads, then a hundred thousand short-lived ones in flat memory.
// RUN: %cc -O2 %s -o %t && %profile %t
// RUN: %rows %t.json | FileCheck %s
// RUN: jq -e '.configuration.threads == 1001' %t.json
// CHECK: pipeline brief runs=100000
// CHECK: pipeline gathered runs=1000
#include <pthread.h>

#include "resident.h"
#include "truth.h"

enum { LIVE = 1000 };
static pthread_barrier_t all;

PROF_PIPELINE static void *gathered(void *unused) {
  pthread_barrier_wait(&all);
  return unused;
}

PROF_PIPELINE static void *brief(void *unused) {
  return unused;
}

static void run(void *(*body)(void *), int count) {
  static pthread_t threads[LIVE];
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 1 << 17);
  for (int i = 0; i < count; i++)
    if (pthread_create(&threads[i], &small, body, NULL) != 0)
      abort();
  for (int i = 0; i < count; i++)
    pthread_join(threads[i], NULL);
}

int main(void) {
  pthread_barrier_init(&all, NULL, LIVE);
  run(gathered, LIVE);
  long before = resident_kib();
  for (int i = 0; i < 2000; i++)
    run(brief, 50);
  return resident_kib() - before > 2048;
}
