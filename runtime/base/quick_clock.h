// CLOCK_MONOTONIC at a third of the price, for threads that read it often.
//
// A thread reads the real clock at least every 50 us, and in between adds the processor's cycle
// counter to its last reading. So the two never drift apart, and a counter that jumps, as on
// another socket or after a suspend, only forces a real reading. Every function is signal-safe.
#ifndef PROF_QUICK_CLOCK_H
#define PROF_QUICK_CLOCK_H

#include "base/platform.h"

// One thread's last real reading. All zeros is valid.
struct quick_clock {
  uint64_t cycles, ns;
  uint64_t valid_cycles;
  uint64_t ns_per_cycle; // times 2^32
};

uint64_t quick_clock_renew(struct quick_clock *clock, uint64_t cycles);

static inline uint64_t quick_clock_ns(struct quick_clock *clock) {
  uint64_t cycles = platform_cycles();
  uint64_t elapsed = cycles - clock->cycles;
  if (elapsed < clock->valid_cycles)
    return clock->ns + ((elapsed * clock->ns_per_cycle) >> 32);
  return quick_clock_renew(clock, cycles);
}

// Called by the sampler whenever it wakes, until it has measured the counter's rate. Before then,
// and for good if that rate is not constant, every reading is a real one.
void quick_clock_calibrate(void);

#endif
