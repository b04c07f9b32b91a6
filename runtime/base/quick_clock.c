#include "base/quick_clock.h"

#include "base/atomic.h"

enum { VALID_NS = 50000, CALIBRATION_NS = 5000000 };

// A reading that took longer was interrupted, and does not say when the counter had its value.
enum { SHARP_NS = 250 };

static uint64_t ns_per_cycle, valid_cycles;

uint64_t quick_clock_renew(struct quick_clock *clock, uint64_t cycles) {
  clock->ns = platform_clock_ns(CLOCK_MONOTONIC);
  clock->valid_cycles = ACQUIRE(valid_cycles);
  if (!clock->valid_cycles)
    return clock->ns;
  uint64_t taken = platform_cycles() - cycles;
  clock->cycles = cycles + (taken / 2);
  clock->ns_per_cycle = LOAD(ns_per_cycle);
  if (taken > clock->valid_cycles / (VALID_NS / SHARP_NS))
    clock->valid_cycles = 0;
  return clock->ns;
}

// The counter, read between two readings of the clock. False if they never came close enough.
static bool read_both(struct quick_clock *both) {
  for (int attempt = 0; attempt < 4; attempt++) {
    both->ns = platform_clock_ns(CLOCK_MONOTONIC);
    both->cycles = platform_cycles();
    if (platform_clock_ns(CLOCK_MONOTONIC) - both->ns < SHARP_NS)
      return true;
  }
  return false;
}

// The rate is right to 1 part in 10,000, which is 5 ns over the life of a reading.
void quick_clock_calibrate(void) {
  static struct quick_clock first;
  static enum { UNTRIED, STEADY, STARTED, DONE } state;
  struct quick_clock now;
  if (state == UNTRIED)
    state = platform_has_steady_cycles() ? STEADY : DONE;
  if (state == DONE || !read_both(&now))
    return;
  if (state == STEADY || now.cycles <= first.cycles || now.ns - first.ns >= (uint64_t)1 << 32) {
    first = now;
    state = STARTED;
  } else if (now.ns - first.ns >= CALIBRATION_NS) {
    uint64_t rate = ((now.ns - first.ns) << 32) / (now.cycles - first.cycles);
    STORE(ns_per_cycle, rate);
    RELEASE(valid_cycles, rate ? ((uint64_t)VALID_NS << 32) / rate : 0);
    state = DONE;
  }
}
