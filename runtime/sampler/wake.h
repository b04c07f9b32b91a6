// The sampler's sleep, and the way to end it early.
#ifndef PROF_WAKE_H
#define PROF_WAKE_H

#include <stdint.h>

#include "base/atomic.h"
#include "base/platform.h"

// The sampler reads it before it looks for work, and sleeps only while it is unchanged.
extern uint32_t sampler_wakes;

// Makes it look again at the rate, the clock and pending signals. Signal-safe.
static inline void sampler_wake(void) {
  __atomic_fetch_add(&sampler_wakes, 1, __ATOMIC_RELEASE);
  platform_wake(&sampler_wakes);
}

#endif
