// Three-stage runs that last two or three intervals, where rescaling each by itself is biased.
// RUN: %cc -O2 %s -o %t
// RUN: %shares run free,pinned,busy %t
#include "truth.h"

static void head(long long ns) {
  SPIN(ns);
}
static void body(long long ns) {
  SPIN(ns);
}
static void tail(long long ns) {
  SPIN(ns);
}

PROF_PIPELINE static void run(long long ns) {
  TIMED(0, "run/head", head(ns / 5));
  TIMED(1, "run/body", body(ns / 2));
  TIMED(2, "run/tail", tail(ns * 3 / 10));
}

int main(void) {
  long long end = now_ns() + (1100 * MS);
  for (int number = 0; now_ns() < end; number++)
    run((400 + (200 * (number % 2))) * US);
  truth_print();
}
