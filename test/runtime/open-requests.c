// A request that is opened on one thread and served on another is (suspended) in between. Stale
// and empty tasks are harmless.
// RUN: %cc -O2 -pthread %s -o %t && %profile %t && %rows %t.json | %match %s
// CHECK:      pipeline request runs=5 queries=0
// CHECK-NEXT: request/(suspended) suspended
// CHECK-NEXT: request/answer function
// CHECK-NEXT: end
#include <pthread.h>

#include "truth.h"

static void answer(void) {
  SPIN(5 * MS);
}

static void afterwards(void) {
  SPIN(2 * MS);
}

static void *serve(void *argument) {
  prof_task request = *(prof_task *)argument;
  prof_task_enter(request);
  answer();
  prof_pipeline_close(request);
  afterwards();
  prof_task_leave();
  return NULL;
}

int main(void) {
  prof_task stale = {{0}};
  for (int i = 0; i < 5; i++) {
    prof_task request = prof_pipeline_open("request");
    prof_pipeline_close(stale);
    prof_task_enter(stale);
    SPIN(5 * MS);
    prof_task_leave();
    pthread_t thread;
    pthread_create(&thread, NULL, serve, &request);
    pthread_join(thread, NULL);
    stale = request;
  }
}
