// What the metrics of prof_metric_add measured in a pipeline's runs. docs/metrics.md has the
// fields.
#ifndef PROF_METRICS_H
#define PROF_METRICS_H

#include "model/units.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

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

struct table;

void metrics_free(struct profile_metrics *metrics);

// Writes a field that follows another, unless there are none.
void metrics_write_json(const struct profile_metrics *metrics, FILE *stream);

void metrics_put_table(const struct table *table, const struct profile_metrics *metrics);

// Measured and estimated energy are printed alike, and each line starts its label with which it is.
struct energy_line {
  bool is_measured;
  const char *name;
  double joules, wall_ns;
  uint64_t runs;
};
bool metrics_is_energy(const struct profile_metric *each); // it has a total, in joules
struct energy_line metrics_energy_line(const struct profile_metric *each);
void metrics_put_energy_heading(const struct table *table);
void metrics_put_energy_line(const struct table *table, struct energy_line line);

// Prints the lines of measured energy, and returns how many it had. With no table, it only counts.
size_t metrics_put_measured_energy(const struct table *table,
                                   const struct profile_metrics *metrics);

// Three digits, a decimal prefix and at most 16 bytes of a unit: "12.3 mJ", "4.10 GB/s".
struct figure figure_quantity(double value, const char *unit);

#endif
