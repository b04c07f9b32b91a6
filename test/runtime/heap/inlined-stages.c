// A block belongs to the row of the stage that allocated it, also when the stage was inlined and
// the call lies outside its loops. A helper that only calls the allocator has its own.
// RUN: %cc -O2 %opt(memory) %s -o %t && %profile %t
// RUN: jq -e '[.pipelines[1].rows[] | select(.heap) | [.name, .heap.bytes]] | sort == \
// RUN:   [["direct", 8000], ["helper", 16000], ["step", 1]]' %t.json
#include <stdlib.h>

#include "prof.h"

#define STAGE static inline __attribute__((always_inline)) void

static volatile double sink;
static void *volatile kept;

__attribute__((noinline)) static void *helper(size_t bytes) {
  return malloc(bytes);
}

STAGE direct(size_t count) {
  double *values = kept = malloc(count * sizeof *values);
  for (size_t i = 0; i < count; i++)
    values[i] = sink;
  free(values);
}

STAGE through_helper(size_t count) {
  double *values = kept = helper(count * sizeof *values);
  for (size_t i = 0; i < count; i++)
    values[i] = sink;
  free(values);
}

PROF_PIPELINE static void step(size_t count) {
  direct(count);
  kept = malloc(1);
  through_helper(2 * count);
}

int main(int count, char **arguments) {
  (void)arguments;
  step(1000 * (size_t)count);
}
