#include "core/times.h"

#include <string.h>

#include "base/arena.h"

static __attribute__((noinline)) struct bucket *new_octave(struct times *times, uint32_t octave) {
  struct bucket *buckets = arena_allocate(HISTOGRAM_STEPS * sizeof *buckets);
  RELEASE(times->octaves[octave], buckets);
  return buckets;
}

void times_add_run(struct times *times, uint64_t duration_ns) {
  uint32_t octave = histogram_bucket(duration_ns) / HISTOGRAM_STEPS;
  if (!times->octaves[octave] && !new_octave(times, octave))
    return;
  if (duration_ns > times->max_ns)
    STORE(times->max_ns, duration_ns);
  times_add_usual_run(times, duration_ns);
}

static void add_octave(struct bucket *to, const struct bucket *from) {
  for (int step = 0; step < HISTOGRAM_STEPS; step++) {
    uint64_t runs = LOAD(from[step].runs);
    to[step].runs += runs;
    to[step].wall_ns += runs ? LOAD(from[step].wall_ns) : 0;
  }
}

static void widen(uint64_t *min_ns, uint64_t *max_ns, const struct times *times) {
  if (LOAD(times->min_ns) < *min_ns)
    *min_ns = LOAD(times->min_ns);
  if (LOAD(times->max_ns) > *max_ns)
    *max_ns = LOAD(times->max_ns);
}

void times_add(struct times *to, const struct times *from) {
  for (uint32_t i = 0; i < HISTOGRAM_OCTAVES; i++)
    if (from->octaves[i] && (to->octaves[i] || new_octave(to, i)))
      add_octave(to->octaves[i], from->octaves[i]);
  widen(&to->min_ns, &to->max_ns, from);
}

void times_clear(struct times *times) {
  STORE(times->min_ns, UINT64_MAX);
  STORE(times->max_ns, 0);
  for (int i = 0; i < HISTOGRAM_OCTAVES; i++) {
    for (int step = 0; times->octaves[i] && step < HISTOGRAM_STEPS; step++) {
      STORE(times->octaves[i][step].runs, 0);
      STORE(times->octaves[i][step].wall_ns, 0);
    }
  }
}

void durations_clear(struct durations *sum) {
  memset(sum, 0, sizeof *sum);
  sum->min_ns = UINT64_MAX;
}

void durations_add(struct durations *sum, const struct times *times) {
  for (size_t i = 0; i < HISTOGRAM_OCTAVES; i++) {
    const struct bucket *octave = ACQUIRE(times->octaves[i]);
    if (octave)
      add_octave(&sum->buckets[i * HISTOGRAM_STEPS], octave);
  }
  widen(&sum->min_ns, &sum->max_ns, times);
}
