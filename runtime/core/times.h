// The exact times of some runs, as a histogram that grows by the doublings in use. One thread
// writes it and any may read. Every function is signal-safe and lock-free; nothing is ever freed.
#ifndef PROF_TIMES_H
#define PROF_TIMES_H

#include <stdbool.h>

#include "base/atomic.h"
#include "model/histogram.h"

struct bucket {
  uint64_t runs, wall_ns;
};

// Clear it before its first use.
struct times {
  uint64_t min_ns, max_ns;
  struct bucket *octaves[HISTOGRAM_OCTAVES];
};

// Without memory the run is lost.
void times_add_run(struct times *times, uint64_t duration_ns);

// The same for a run that is known not to be the longest. False, with nothing done, if it is the
// first in its doubling.
static inline bool times_add_usual_run(struct times *times, uint64_t duration_ns) {
  uint32_t index = histogram_bucket(duration_ns);
  struct bucket *octave = times->octaves[index / HISTOGRAM_STEPS];
  if (!octave)
    return false;
  if (duration_ns < times->min_ns)
    STORE(times->min_ns, duration_ns);
  OWNER_ADD(octave[index % HISTOGRAM_STEPS].wall_ns, duration_ns);
  OWNER_ADD(octave[index % HISTOGRAM_STEPS].runs, 1);
  return true;
}

static inline bool times_are_empty(const struct times *times) {
  return LOAD(times->min_ns) == UINT64_MAX;
}

// Both belong to the caller.
void times_add(struct times *to, const struct times *from);
void times_clear(struct times *times);

// A reader's sum of several. Start it with durations_clear.
struct durations {
  uint64_t min_ns, max_ns;
  struct bucket buckets[HISTOGRAM_BUCKETS];
};

void durations_clear(struct durations *sum);
void durations_add(struct durations *sum, const struct times *times);

#endif
