// The table's metrics and energy.
#ifndef PROF_METRICS_TABLE_H
#define PROF_METRICS_TABLE_H

#include "table/table.h"

void metrics_put_table(const struct table *table, const struct profile_metrics *metrics);

// Measured and estimated energy are printed alike, and each line starts its label with which it is.
struct energy_line {
  bool is_measured;
  const char *name;
  double joules, wall_ns;
  uint64_t runs;
};
struct energy_line metrics_energy_line(const struct profile_metric *each);
void metrics_put_energy_heading(const struct table *table);
void metrics_put_energy_line(const struct table *table, struct energy_line line);

// Prints the lines of measured energy, and returns how many it had. With no table, it only counts.
size_t metrics_put_measured_energy(const struct table *table,
                                   const struct profile_metrics *metrics);

#endif
