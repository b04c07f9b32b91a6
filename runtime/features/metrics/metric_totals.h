// What metric.c has charged to each pipeline, for metric_figures.c.
#ifndef PROF_METRIC_TOTALS_H
#define PROF_METRIC_TOTALS_H

#include "core/run_stats.h"
#include "features/metrics/metric_list.h"

// A shared metric is divided, so its counts are kept in these parts.
enum { METRIC_PARTS = 256 };

// Of the runs that were read at both ends. For the process, `runs` is 1 once there is a reading.
struct metric_total {
  uint64_t runs, wall_ns;
  uint64_t count, parts, most_count;
};

struct metric_totals {
  struct entry entry;
  struct metric_total of[METRIC_SLOTS];
};

// Null if it has none. For the process it takes a reading first.
const struct metric_totals *metric_totals(const struct pipeline *pipeline);

// What the process's total of a thread metric leaves out, or null.
const char *metric_process_gap(uint32_t slot);

#endif
