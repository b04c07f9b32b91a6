// Threads outside marked pipelines take nothing from the main one, and have a table for each start
// function, with the kernel's word on whether they ran. Starting one passes its own arguments on.
// RUN: %cc -O2 %s -Wl,--wrap=pthread_create -o %t && %profile %t
// RUN: jq -e '[.pipelines[0].rows[] | select(.name | test("sleeper|busy"))] == []' %t.json
// RUN: jq -e '.pipelines[0].rows | map(select(.kind == "thread")) == []' %t.json
// RUN: %retry jq -e '[.threads[] | select(.name != "brief") | [.name, .count]] == \
// RUN:   [["busy", 1], ["sleeper (idle-*)", 3]]' %t.json
// RUN: jq -e '.threads | map(select(.name == "brief")) | all(.count == 200)' %t.json
// RUN: %retry jq -e '.threads[] | select(.name | test("sleeper")) | .cpu | \
// RUN:   .watched_ns > 0 and .running_ns < 0.05 * .watched_ns' %t.json
#include <pthread.h>
#include <stdlib.h>

#include "burn.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
int pthread_setname_np(pthread_t thread, const char *name);
int sigpause(int mask);
__typeof__(pthread_create) __real_pthread_create;

static void *(*expected)(void *);

// The runtime's own thread is not wrapped, as it is in another library.
PROF_SKIP int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                                    void *(*body)(void *), void *argument) {
  if (body != expected || argument != (void *)&expected)
    abort();
  return __real_pthread_create(thread, attributes, body, argument);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

PROF_KEEP static void *sleeper(void *unused) {
  for (;;)
    sigpause(0); // a call that libprof does not know
  return unused;
}

PROF_KEEP static void *busy(void *unused) {
  for (;;)
    BURN_MS(1);
  return unused;
}

PROF_KEEP static void *brief(void *unused) {
  BURN_STEPS(20000);
  return unused;
}

PROF_PIPELINE static pthread_t start(void *(*body)(void *)) {
  pthread_t thread;
  expected = body;
  pthread_create(&thread, NULL, body, (void *)&expected);
  return thread;
}

PROF_PIPELINE static void start_and_join(void) {
  for (int i = 0; i < 200; i++)
    pthread_join(start(brief), NULL);
}

int main(void) {
  start_and_join();
  const char *names[] = {"idle-1", "idle-2", "idle-3"};
  for (int i = 0; i < 3; i++)
    pthread_setname_np(start(sleeper), names[i]);
  start(busy);
  BURN_MS(200);
}
