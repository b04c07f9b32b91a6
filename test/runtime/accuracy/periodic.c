// The program's period is exactly the sampling period, locked to the same clock.
// RUN: %cc -O2 %s -o %t
// RUN: %shares '(process)' free,pinned,busy %t
#include "truth.h"

static const long long period_ns = 200 * US;

static void first(long long start_ns) {
  SPIN_UNTIL(start_ns + (period_ns / 4));
}
static void second(long long start_ns) {
  SPIN_UNTIL(start_ns + period_ns);
}

int main(void) {
  for (long long end = now_ns() + (1100 * MS); now_ns() < end;) {
    long long start_ns = now_ns() / period_ns * period_ns;
    TIMED(0, "main/first", first(start_ns));
    TIMED(1, "main/second", second(start_ns));
  }
  truth_print();
}
