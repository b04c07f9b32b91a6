// A pool that only spins is followed by two options, and a busy thread outside it is not.
// RUN: %cc -O2 %opt(pipeline=frame) %opt(wait=drain) %opt(worker=run_job) %s -o %t
// RUN: %profile %t && %rows %t.json | FileCheck %s
// RUN: jq -e '[.pipelines[1].rows[] | select(.name == "loiter")] == []' %t.json
// CHECK:      pipeline frame runs=3
// CHECK-NEXT: frame/drain wait
// CHECK-NEXT: frame/drain/thread serve thread
// CHECK-NEXT: frame/drain/thread serve/serve function
// CHECK-NEXT: frame/drain/thread serve/serve/run_job function
#include <pthread.h>
#include <stdatomic.h>

#include "burn.h"

static atomic_int pending, is_over;

static void run_job(void) {
  BURN_MS(30);
}

static void *serve(void *unused) {
  while (!is_over) {
    if (pending) {
      run_job();
      pending = 0;
    }
  }
  return unused;
}

static void *loiter(void *unused) {
  while (!is_over) {
  }
  return unused;
}

static void drain(void) {
  while (pending) {
  }
}

static void frame(void) {
  pending = 1;
  drain();
}

int main(void) {
  pthread_t threads[2];
  pthread_create(&threads[0], NULL, serve, NULL);
  pthread_create(&threads[1], NULL, loiter, NULL);
  for (int i = 0; i < 3; i++)
    frame();
  is_over = 1;
  for (int i = 0; i < 2; i++)
    pthread_join(threads[i], NULL);
}
