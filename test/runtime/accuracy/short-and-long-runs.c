// Half the time is in 10 us runs, of which few are sampled, and half in 2 ms runs.
// RUN: %cc -O2 %s -o %t
// RUN: %shares request free,pinned,busy %t
#include "truth.h"

static void hit(void) {
  SPIN(10 * US);
}
static void miss(void) {
  SPIN(2 * MS);
}

PROF_PIPELINE static void request(int number) {
  if (number % 201)
    TIMED(0, "request/hit", hit());
  else
    TIMED(1, "request/miss", miss());
}

int main(void) {
  long long end = now_ns() + (1100 * MS);
  for (int number = 1; now_ns() < end; number++)
    request(number);
  truth_print();
}
