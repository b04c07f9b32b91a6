// The profile's clock, which stands still while profiling is stopped, and the ticks along it.
//
// Each interval holds one tick, at a uniformly random point. So every instant is equally likely to
// be sampled, whatever the program's own period, and gaps range from nothing to two intervals. The
// point is a hash of the interval's number: any thread can tell which ticks are due, alone.
//
// Reading is signal-safe. Changes are made under the collector's lock.
#ifndef PROF_TIMELINE_H
#define PROF_TIMELINE_H

#include "base/atomic.h"
#include "base/platform.h"

extern struct timeline {
  // Running: the profile's clock subtracted from the system's. Stopped: the profile's clock.
  // Shifted left, with the low bit set when stopped.
  _Alignas(64) uint64_t clock;
  uint64_t interval_ns; // 0: no ticks
  uint64_t epoch;       // counts resets; figures of an earlier one are void
  uint64_t epoch_ns;    // when this one began
  uint64_t seed;
} timeline __attribute__((visibility("hidden")));

static inline bool timeline_is_stopped(void) {
  return LOAD(timeline.clock) & 1;
}

// The profile's clock, given CLOCK_MONOTONIC as it was just now. If profiling has restarted since
// that was read, the answer is a little early.
static inline uint64_t timeline_at_ns(uint64_t system_ns) {
  uint64_t clock = LOAD(timeline.clock);
  if (clock & 1)
    return clock >> 1;
  return system_ns > clock >> 1 ? system_ns - (clock >> 1) : 0;
}

static inline uint64_t timeline_now_ns(void) {
  return timeline_at_ns(platform_clock_ns(CLOCK_MONOTONIC));
}

void timeline_start(void);
void timeline_stop(void);

// A time on the profile's clock, as CLOCK_MONOTONIC; NEVER_NS while stopped.
uint64_t timeline_system_ns(uint64_t ns);

// Random bits for a number, which differ from one process to the next.
uint64_t timeline_hash(uint64_t number);

// The number of ticks due by a time, and the time of the tick that makes that number. With an
// interval of 0 there are none, ever.
uint64_t timeline_ticks_by(uint64_t interval_ns, uint64_t ns);
uint64_t timeline_tick_ns(uint64_t interval_ns, uint64_t ticks);

static inline uint64_t timeline_ticks_between(uint64_t interval_ns, uint64_t after_ns,
                                              uint64_t until_ns) {
  return timeline_ticks_by(interval_ns, until_ns) - timeline_ticks_by(interval_ns, after_ns);
}

// The first tick after a time, at the present rate.
uint64_t timeline_next_tick_ns(uint64_t ns);

#endif
