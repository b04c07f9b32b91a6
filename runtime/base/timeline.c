#include "base/timeline.h"

struct timeline timeline = {.clock = 1};

void timeline_start(void) {
  if (timeline_is_stopped())
    STORE(timeline.clock, (platform_clock_ns(CLOCK_MONOTONIC) - timeline_now_ns()) << 1);
}

void timeline_stop(void) {
  STORE(timeline.clock, timeline_now_ns() << 1 | 1);
}

uint64_t timeline_system_ns(uint64_t ns) {
  uint64_t clock = LOAD(timeline.clock);
  return clock & 1 || ns == NEVER_NS ? NEVER_NS : ns + (clock >> 1);
}

uint64_t timeline_hash(uint64_t number) {
  uint64_t hash = (number + timeline.seed) * 0x9e3779b97f4a7c15U;
  hash = (hash ^ (hash >> 30)) * 0xbf58476d1ce4e5b9U;
  hash = (hash ^ (hash >> 27)) * 0x94d049bb133111ebU;
  return hash ^ (hash >> 31);
}

// From 1 to the interval, so that no tick falls at time 0.
static uint64_t jitter_ns(uint64_t interval_ns, uint64_t number) {
  return 1 + (timeline_hash(number) % interval_ns);
}

uint64_t timeline_ticks_by(uint64_t interval_ns, uint64_t ns) {
  if (!interval_ns)
    return 0;
  uint64_t whole = ns / interval_ns;
  return whole + (ns % interval_ns >= jitter_ns(interval_ns, whole));
}

uint64_t timeline_tick_ns(uint64_t interval_ns, uint64_t ticks) {
  if (!ticks)
    return 0;
  if (!interval_ns)
    return NEVER_NS;
  return ((ticks - 1) * interval_ns) + jitter_ns(interval_ns, ticks - 1);
}

uint64_t timeline_next_tick_ns(uint64_t ns) {
  uint64_t interval_ns = LOAD(timeline.interval_ns);
  return timeline_tick_ns(interval_ns, timeline_ticks_by(interval_ns, ns) + 1);
}
