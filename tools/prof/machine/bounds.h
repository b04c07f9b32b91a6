// Where each row stands under a machine's roofs.
#ifndef PROF_BOUNDS_H
#define PROF_BOUNDS_H

#include "machine/machine.h"

struct bound {
  const struct profile_row *row;
  double threads;
  double intensity; // operations to a byte issued; infinite without bytes
  double flop_rate, byte_rate;
  double flop_roof; // for its mix of precisions, and of scalar and vector work; 0 without any
  double byte_roof; // of `level`
  enum level level;
  bool is_compute;
  double share; // of the roof that bounds it
};

// The slowest level that can supply bytes as fast as they were issued.
enum level bounds_level(const struct machine *machine, double byte_rate, double threads);

// The rows that have counts and time, the longest first. The caller frees them. `level` is -1 for
// that of bounds_level.
struct bound *bounds_find(const struct machine *machine, const struct profile_pipeline *pipeline,
                          int level, size_t *count);

// What prof roofline --json prints, and prof html plots.
json_t *bounds_describe(const struct machine *machine, const struct profile *profile, int level);

#endif
