// The buckets of a latency histogram: 32 to each doubling, so the middle of a bucket is within
// 1.6% of every duration in it. Durations under 64 ns have a bucket each.
#ifndef PROF_HISTOGRAM_H
#define PROF_HISTOGRAM_H

#include <stdint.h>

enum {
  HISTOGRAM_STEP_BITS = 5,
  HISTOGRAM_STEPS = 1 << HISTOGRAM_STEP_BITS,
  HISTOGRAM_OCTAVES = 64 - HISTOGRAM_STEP_BITS + 1,
  HISTOGRAM_BUCKETS = HISTOGRAM_OCTAVES * HISTOGRAM_STEPS
};

static inline uint32_t histogram_bucket(uint64_t ns) {
  uint32_t shift = 63 - HISTOGRAM_STEP_BITS - (uint32_t)__builtin_clzll(ns | HISTOGRAM_STEPS);
  return (shift * HISTOGRAM_STEPS) + (uint32_t)(ns >> shift);
}

// The shortest duration in a bucket.
static inline uint64_t histogram_floor_ns(uint32_t bucket) {
  uint32_t octave = bucket / HISTOGRAM_STEPS;
  uint32_t shift = octave ? octave - 1 : 0;
  return (uint64_t)(bucket - (shift * HISTOGRAM_STEPS)) << shift;
}

// The longest duration in a bucket. For the last bucket the subtraction wraps, to UINT64_MAX.
static inline uint64_t histogram_ceiling_ns(uint32_t bucket) {
  return histogram_floor_ns(bucket + 1) - 1;
}

static inline uint64_t histogram_middle_ns(uint32_t bucket) {
  uint64_t floor_ns = histogram_floor_ns(bucket);
  return floor_ns + ((histogram_ceiling_ns(bucket) - floor_ns) / 2);
}

#endif
