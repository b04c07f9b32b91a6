// Tells whether something is seen in over a quarter of the looks. It rises in 8 looks at the least
// and falls in 256 at the most, so it does not flutter as a program goes through its phases.
#ifndef PROF_GAUGE_H
#define PROF_GAUGE_H

#include <stdbool.h>
#include <stdint.h>

struct gauge {
  uint32_t level;
  bool is_high;
};

static inline void gauge_read(struct gauge *gauge, bool is_seen) {
  enum { RISE = 3, HIGH = 8 * RISE, FULL = 256 };
  if (is_seen)
    gauge->level = gauge->level + RISE < FULL ? gauge->level + RISE : FULL;
  else
    gauge->level -= gauge->level > 0;
  gauge->is_high = gauge->level >= (gauge->is_high ? 1 : HIGH);
}

#endif
