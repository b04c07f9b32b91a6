// Requests close in any order, with a pipeline nested in each. Memory stays flat, and the counts of
// both, and of the process, stay exact. A block that a nested run leaves is its request's to free.
// RUN: %cc -O2 %opt(counters) %opt(memory) %s -o %t && %profile %t
// RUN: jq -e 'def named($name): .pipelines[] | select(.name == $name); \
// RUN:   (named("query") | [.runs, .heap[], (.rows[] | select(.name == "fetch") | .calls, .flops)]) \
// RUN:     == [100000, 100000, 6400000, 64, 100000, 100000] and \
// RUN:   (named("request") | [.heap[], ([.rows[].flops] | add)]) == [100000, 6400000, 64, 100000] \
// RUN:   and (.pipelines[0].heap | [.[]]) == [100000, 6400000, 64]' %t.json
#include <stdio.h>
#include <stdlib.h>

#include "prof.h"
#include "resident.h"

enum { OPEN = 500, STEPS = 100000, MOST_GROWTH_KIB = 2048 };

static volatile double sink;
static void *volatile block;

PROF_KEEP static void fetch(void) {
  block = malloc(64);
  sink += 2.5;
}

PROF_PIPELINE static void query(void) {
  fetch();
}

int main(void) {
  static prof_task requests[OPEN];
  for (int i = 0; i < OPEN; i++)
    requests[i] = prof_pipeline_open("request");
  long warm_kib = 0;
  unsigned state = 1;
  for (int step = 0; step < STEPS; step++) {
    state = (state * 1664525) + 1013904223;
    prof_task *request = &requests[(state >> 8) % OPEN];
    prof_task_enter(*request);
    query();
    free(block);
    prof_task_leave();
    if (state >> 31) {
      prof_pipeline_close(*request);
      *request = prof_pipeline_open("request");
    }
    if (step == STEPS / 10)
      warm_kib = resident_kib();
  }
  long growth_kib = resident_kib() - warm_kib;
  for (int i = 0; i < OPEN; i++)
    prof_pipeline_close(requests[i]);
  printf("grew by %ld KiB\n", growth_kib);
  return growth_kib > MOST_GROWTH_KIB;
}
