// Work counts for the row that is current: a function, however small, an inlined stage or a region.
// Calls count whichever way a function goes, and through recursion.
// RUN: %cc -O2 %opt(counters) %s -o %t && %profile %t
// RUN: %counts calls flops | grep ^frame | %match %s
// CHECK:      frame 5 0
// CHECK-NEXT: frame/descend 30 30
// CHECK-NEXT: frame/mostly_quick 50 500
// CHECK-NEXT: frame/named 15 0
// CHECK-NEXT: frame/named/tiny 15 15
// CHECK-NEXT: frame/nanosleep 5 0
// CHECK-NEXT: frame/stage 5 1500
// CHECK-NEXT: frame/stage/inner 5 500
// CHECK-NEXT: frame/tiny 35 35
// CHECK-NOT:  {{.}}
#include <time.h>

#include "prof.h"

static volatile double x;
static volatile int hundred = 100;

__attribute__((noinline)) static void tiny(void) {
  x = x + 1;
}

__attribute__((always_inline)) static inline void inner(int n) {
  for (int i = 0; i < n; i++)
    x = x + 1;
}

__attribute__((always_inline)) static inline void stage(int n) {
  for (int i = 0; i < n; i++)
    x = x + 1;
  inner(n);
  for (int i = 0; i < n; i++)
    x = (x * 2) - 1;
}

__attribute__((noinline)) static void mostly_quick(int n) {
  for (int i = 0; i < n; i++)
    x = x + 1;
}

// NOLINTNEXTLINE(misc-no-recursion)
PROF_KEEP static void descend(int depth) {
  if (depth)
    descend(depth - 1);
  x = x + 1;
}

PROF_PIPELINE static void frame(int n) {
  stage(n);
  for (int i = 0; i < 7; i++)
    tiny();
  for (int i = 0; i < 10; i++)
    mostly_quick(i == 3 ? n : n - hundred);
  for (int i = 0; i < 3; i++) {
    PROF_REGION("named");
    tiny();
  }
  descend(n / 20);
  nanosleep(&(struct timespec){0}, NULL);
}

int main(void) {
  for (int i = 0; i < 5; i++)
    frame(hundred);
}
