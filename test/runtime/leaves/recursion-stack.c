// Recursion through several functions takes hardly more stack than in a plain build.
// RUN: %plain_cc -O2 %s -o %t.plain && %cc -O2 %s -o %t
// RUN: test "$(%profile %t)" -lt $(($(%t.plain) + 4096))
#include <stdint.h>
#include <stdio.h>

#define APART __attribute__((noinline))

static volatile int sink;
static uintptr_t deepest;

// NOLINTBEGIN(misc-no-recursion)
static void first(int depth);

APART static void bottom(void) {
  deepest = (uintptr_t)__builtin_frame_address(0);
}

APART static void second(int depth) {
  first(depth);
  sink = 2;
}

APART static void first(int depth) {
  if (depth)
    second(depth - 1);
  else
    bottom();
  sink = 1;
}
// NOLINTEND(misc-no-recursion)

int main(void) {
  first(700 + sink);
  printf("%lu\n", (uintptr_t)__builtin_frame_address(0) - deepest);
}
