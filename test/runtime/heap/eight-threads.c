// 10,000 invocations from eight threads give exact totals, for the pipeline, its rows and the
// process. Queries leave no trace in the pipeline, though they are declared last.
// RUN: %cc -O2 %opt(memory) %s -o %t -pthread && %profile %t
// RUN: jq -e '.pipelines[] | select(.name == "request") | .runs == 10000 and .queries == 800 and \
// RUN:   .heap == {allocations: 40000, bytes: 13000000, peak_bytes: 1100} and \
// RUN:   ([.rows[] | select(.heap) | [.name, .heap[]]] | sort) == \
// RUN:     [["allocate", 10000, 10000000, 1000], ["stage", 30000, 3000000, 100]]' %t.json
// RUN: jq -e '.pipelines[0] | .heap.allocations == 43200 and \
// RUN:   [.rows[] | select(.heap) | [.name, .kind]] == [["request", "pipeline"]]' %t.json
//
// Without the option nothing is counted.
// RUN: %cc -O2 %s -o %t -pthread && %profile %t && not grep '"heap"' %t.json
#include <pthread.h>
#include <stdlib.h>

#include "prof.h"

static void *allocate(size_t bytes) {
  void *volatile block = malloc(bytes);
  return block;
}

PROF_KEEP static void stage(void) {
  void *volatile block = malloc(100);
  free(block);
}

PROF_PIPELINE static void request(int is_query) {
  void *block = allocate(is_query ? 5000 : 1000);
  for (int i = 0; i < 3; i++)
    stage();
  free(block);
  if (is_query)
    prof_query();
}

static void *serve(void *unused) {
  for (int i = 0; i < 1350; i++)
    request(i % 27 < 2);
  return unused;
}

int main(void) {
  pthread_t threads[8];
  for (int i = 0; i < 8; i++)
    pthread_create(&threads[i], NULL, serve, NULL);
  for (int i = 0; i < 8; i++)
    pthread_join(threads[i], NULL);
}
