// A callback that is entered too often to keep its token leaves the library's time to the library.
// RUN: %plain_cc -O2 -DLIBRARY -shared -fPIC %s -o %t.so
// RUN: %cc -O2 %s %t.so -o %t && %shares step free %t
#include "truth.h"

void each(void (*visit)(int), int count);

#ifdef LIBRARY
void each(void (*visit)(int), int count) {
  for (int i = 0; i < count; i++) {
    visit(i);
    SPIN(US / 2);
  }
}
#else
static volatile int trips = 1, sum;

static void visit(int number) {
  for (int i = 0; i < trips; i++)
    sum = sum + number;
}

PROF_PIPELINE static void step(void) {
  TIMED(0, "each", each(visit, 2000));
  SPIN(MS);
}

int main(void) {
  for (long long end = now_ns() + (1100 * MS); now_ns() < end;)
    step();
  truth_print();
}
#endif
