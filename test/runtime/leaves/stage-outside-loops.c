// An inlined stage has its code before and after its loop too, and none of its host's.
// RUN: %cc -O2 %s -o %t && %shares step free %t
#include "truth.h"

#define TEN(code) code code code code code code code code code code
#define DIVIDE() TEN(TEN(value = (value * 0x9e3779b97f4a7c15) / divisor + 1;))

static volatile unsigned long divisor = 3, trips = 1, result;

__attribute__((always_inline)) static inline unsigned long stage(unsigned long value) {
  DIVIDE()
  for (unsigned long i = 0; i < trips; i++)
    value += divisor;
  DIVIDE()
  return value;
}

// Half of the divisions are the stage's.
__attribute__((noinline)) static void host(unsigned long value) {
  if (trips) {
    DIVIDE()
    DIVIDE()
  }
  if (trips)
    result = stage(value);
}

PROF_PIPELINE static void step(void) {
  for (int i = 0; i < 1000; i++)
    host(result);
}

int main(void) {
  long long start = now_ns();
  while (now_ns() < start + (1100 * MS))
    step();
  truth_add(0, "host/stage", (now_ns() - start) / 2);
  truth_print();
}
