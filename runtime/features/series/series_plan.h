// What PROF_SERIES asks for. It is set before any thread counts a run, and never changes.
#ifndef PROF_SERIES_PLAN_H
#define PROF_SERIES_PLAN_H

#include <stdbool.h>
#include <stdint.h>

enum series_unit { SERIES_NS, SERIES_RUNS, SERIES_UNITS };

extern struct series_plan {
  bool is_on;
  enum series_unit unit;        // of a pipeline's bins. Those of the process are always times
  uint64_t start[SERIES_UNITS]; // a run counts if it ends within both windows
  uint64_t end[SERIES_UNITS];   // UINT64_MAX for none
  uint64_t width[SERIES_UNITS]; // of a bin, at first
  uint32_t buffer;              // the most bins; even
} series_plan __attribute__((visibility("hidden")));

// Warns of each part that it cannot use, and leaves that part's default.
void series_plan_parse(const char *text);

// The width of bins once a series has reached a position: it doubles until the buffer holds that.
static inline uint64_t series_plan_width(enum series_unit unit, uint64_t position) {
  uint64_t width = series_plan.width[unit];
  while (position / width >= series_plan.buffer)
    width *= 2;
  return width;
}

#endif
