// A nested function keeps its static chain, which is in a register that the entry gate would use.
// REQUIRES: gcc
// RUN: for level in -O0 -O2; do \
// RUN:   %cc $level %opt(explain) -Wl,-z,execstack %s -o %t 2>&1 | FileCheck %s && %t || exit; done
// CHECK: add: row: it is a function; a token unless
static volatile int trips = 3;

int main(void) {
  long total = 0;
#ifndef __clang__
  __attribute__((noinline)) void add(long amount) {
    for (int i = 0; i < trips; i++)
      total += amount;
  }
  void (*volatile trampoline)(long) = add;
  for (int i = 0; i < 5000; i++) {
    add(1);
    trampoline(2);
  }
#endif
  return total != 5000L * 3 * 3;
}
