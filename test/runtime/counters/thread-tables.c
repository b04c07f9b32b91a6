// What plain threads count is in their own table, beside its time, and in the process's totals.
// RUN: %cc -O2 -pthread %opt(counters) %s -o %t && %profile %t
// RUN: jq -e '[.threads[] | [.name, (.rows[] | select(.name == "add") | .calls, .flops)]] == \
// RUN:   [["worker", 2, 2000]] and ([.pipelines[0].rows[].flops] | add) == 2007' %t.json
#include <pthread.h>
#include <unistd.h>

#include "prof.h"

static _Thread_local volatile double sink;

PROF_KEEP static void add(int times) {
  for (int i = 0; i < times; i++)
    sink += 1;
}

PROF_KEEP static void *worker(void *unused) {
  add(1000);
  usleep(200000); // for the sampler to see it
  return unused;
}

int main(void) {
  pthread_t threads[2];
  for (int i = 0; i < 2; i++)
    pthread_create(&threads[i], NULL, worker, NULL);
  add(7);
  return pthread_join(threads[0], NULL) || pthread_join(threads[1], NULL);
}
