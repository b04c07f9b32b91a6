// What the metrics of prof_metric_add measured in a pipeline's runs. docs/reference/counts.md has
// the fields.
#ifndef PROF_METRICS_H
#define PROF_METRICS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// One value of a metric. No text is null.
struct profile_metric {
  char *metric;
  char *name; // empty where the whole metric is missing
  char *unit;
  char *reason; // why it has no total, or what that leaves out
  bool is_shared;
  uint64_t runs, wall_ns; // that were measured; with no runs, it has no total
  double total, maximum;  // the second is of one run
};

struct profile_metrics {
  struct profile_metric *items;
  size_t count;
};

void metrics_free(struct profile_metrics *metrics);

// Whether it has a total, in joules.
bool metrics_is_energy(const struct profile_metric *each);

#endif
