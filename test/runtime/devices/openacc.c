// OpenACC's constructs and routines are timed, and one inside another is counted once.
// REQUIRES: gcc
// RUN: %cc -O2 -fopenacc -foffload=disable %s -o %t && %profile %t
// RUN: jq -e '.pipelines[] | select(.name == "step") | \
// RUN:   ([.offload | .host_ns, (.[] | objects | .ns)] | add) == .wall_ns and (.offload | \
// RUN:   [.alloc, .write, .launch, .wait, .free | [.calls, .bytes]] == \
// RUN:   [[1, 64], [1, 32], [1, 0], [1, 0], [1, 0]])' %t.json
#include <stddef.h>

#include "prof.h"

void *acc_malloc(size_t bytes);
void acc_free(void *memory);
void acc_memcpy_to_device(void *to, void *from, size_t bytes);
#pragma acc routine(acc_free) seq

static double values[1000];

PROF_PIPELINE static void step(void) {
  void *memory = acc_malloc(64);
  acc_memcpy_to_device(memory, values, 32);
#pragma acc parallel async
  {
    acc_free(NULL);
    values[0] = 1;
  }
#pragma acc wait
  acc_free(memory);
}

int main(void) {
  step();
  return values[0] != 1;
}
