// A function that lost its token in a burst of quick calls gets it back when its calls are long.
// RUN: %cc -O2 %s -o %t && %shares job free %t
#include "truth.h"

__attribute__((noinline)) static void work(long long ns) {
  if (ns)
    SPIN(ns);
}

__attribute__((noinline)) static void sometimes_slow(long long ns) {
  work(ns);
  __asm__ volatile("");
}

PROF_PIPELINE static void job(void) {
  for (int i = 0; i < 1100; i++)
    TIMED(0, "sometimes_slow/work", sometimes_slow(MS));
}

int main(void) {
  static volatile long long none;
  for (int i = 0; i < 100000; i++)
    sometimes_slow(none);
  job();
  truth_print();
}
