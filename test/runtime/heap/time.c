// Time in an allocator is a row under its caller. A replaced allocator that is itself instrumented
// has each block counted once.
// RUN: %cc -O2 %opt(memory) -DALLOCATOR -c %s -o %t.o
// RUN: %cc -O2 %opt(memory) %s %t.o -o %t && %profile %t && %rows %t.json | %match %s
// CHECK: step/valloc library
// RUN: jq -e '.pipelines[1].heap == {allocations: 20, bytes: 200, peak_bytes: 10}' %t.json
#include <stdlib.h>

#include "truth.h"

#ifdef ALLOCATOR
void *valloc(size_t size) {
  SPIN(5 * MS);
  return malloc(size);
}
#else
PROF_PIPELINE static void step(void) {
  void *volatile block = valloc(10);
  free(block);
}

int main(void) {
  for (int i = 0; i < 20; i++)
    step();
}
#endif
