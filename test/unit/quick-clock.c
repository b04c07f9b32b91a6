// The quick clock stays with CLOCK_MONOTONIC, before and after calibration and across sleeps.
#include "base/quick_clock.h"

#include <unistd.h>

#include "check.h"

enum { TOLERANCE_NS = 300 };

int main(void) {
  struct quick_clock clock = {0};
  long interpolated = 0;
  for (int round = 0; round < 40; round++) {
    quick_clock_calibrate();
    for (int i = 0; i < 20000; i++) {
      uint64_t before_ns = platform_clock_ns(CLOCK_MONOTONIC);
      uint64_t ns = quick_clock_ns(&clock);
      CHECK(ns + TOLERANCE_NS >= before_ns);
      CHECK(ns <= platform_clock_ns(CLOCK_MONOTONIC) + TOLERANCE_NS);
      interpolated += ns != clock.ns;
    }
    usleep(300);
  }
  uint64_t start_ns = platform_clock_ns(CLOCK_MONOTONIC);
  bool is_clock_fine = platform_clock_ns(CLOCK_MONOTONIC) - start_ns < 100;
  CHECK(interpolated > 0 || !platform_has_steady_cycles() || !is_clock_fine);
}
