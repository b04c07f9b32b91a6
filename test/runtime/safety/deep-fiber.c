// However many regions a fiber has open when it gives way, they and its run go on when it resumes.
// RUN: %cc -O2 %s -o %t && %profile %t
// RUN: %rows %t.json | FileCheck %s
// CHECK: pipeline inner runs=2
// CHECK: inner/(suspended) suspended
// CHECK: inner/afterwards function
#include <ucontext.h>

#include "seen.h"
#include "truth.h"

static ucontext_t fiber, scheduler;

PROF_KEEP static void afterwards(void) {
  UNTIL_SEEN SPIN(MS);
}

PROF_PIPELINE static void inner(void) {
  swapcontext(&fiber, &scheduler);
  afterwards();
}

static void nest(void) {
  enum { REGIONS = 20 };
  for (int i = 0; i < REGIONS; i++)
    prof_region_begin((char[]){(char)('a' + i), '\0'});
  inner();
  inner();
  for (int i = REGIONS; i-- > 0;)
    prof_region_end((char[]){(char)('a' + i), '\0'});
}

int main(void) {
  static char stack[1 << 16];
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  fiber.uc_link = &scheduler;
  makecontext(&fiber, nest, 0);
  for (int turn = 0; turn < 3; turn++) {
    swapcontext(&scheduler, &fiber);
    UNTIL_SEEN SPIN(MS);
  }
}
