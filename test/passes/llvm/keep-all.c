// keep=* gives a token to every function that can have one, but not to the wrappers of prof.h.
// REQUIRES: x86-64
// RUN: %cc -O2 %opt(keep=*) %s %ir | %tokens | FileCheck %s --implicit-check-not=ENTER \
// RUN:   --implicit-check-not=CHILD
#include <prof.h>

__attribute__((naked)) void bare(void) {
  __asm__("ret");
}

static int inner(int x) {
  prof_query();
  return x;
}

// CHECK: LEAVES outer
// CHECK: ENTER
// CHECK: LEAVES inner
// CHECK: ENTER
int outer(int x) {
  return inner(x);
}
