// A million mutual tail calls take no more stack than a few, even while their gates are open. The
// second cycle goes through a function with an inline gate.
// REQUIRES: x86-64
// RUN: %cc -O2 %opt(explain) %s -o %t 2>&1 | FileCheck %s && %t && %t kept
// RUN: %cc -O2 -fPIC %s -o %t && %t && %t kept
// CHECK-DAG: even: row: it is a function; a token unless
// CHECK-DAG: odd: row: it is a function; a token unless
#include <prof.h>
#include <stdint.h>
#include <stdio.h>

// Gates close after about a thousand entries, so a frame for each would not overflow the stack.
enum { CALLS = 1000000, MOST_STACK_BYTES = 1024 };

static uintptr_t lowest = UINTPTR_MAX;
static long (*volatile after_odd)(long, long);

__attribute__((always_inline)) static inline uintptr_t stack_pointer(void) {
  uintptr_t pointer;
  __asm__ volatile("movq %%rsp, %0" : "=r"(pointer));
  return pointer;
}

__attribute__((noinline)) long odd(long left, long sum) {
  if (stack_pointer() < lowest)
    lowest = stack_pointer();
  return left ? after_odd(left - 1, sum + 2) : sum;
}

__attribute__((noinline)) long even(long left, long sum) {
  return left ? odd(left - 1, sum + 1) : sum;
}

PROF_KEEP long kept(long left, long sum) {
  return left ? odd(left - 1, sum + 1) : sum;
}

int main(int argc, char **argv) {
  (void)argv;
  after_odd = argc > 1 ? kept : even;
  long sum = even(CALLS, 0);
  uintptr_t used = stack_pointer() - lowest;
  printf("sum %ld, %zu bytes of stack\n", sum, (size_t)used);
  return sum != CALLS / 2 * 3L || used > MOST_STACK_BYTES;
}
