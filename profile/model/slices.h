// Parts of a pipeline's figures: its runs by duration, by the value of a parameter, and over time.
//
// A slice is some of the runs, and has the form of a whole pipeline, with rows of its own. So what
// reads, adds, filters and prints a pipeline does the same for a slice.
#ifndef PROF_SLICES_H
#define PROF_SLICES_H

#include "model/histogram.h"
#include "model/profile.h"

enum {
  SLOWEST_RUNS = 10,
  BAND_BUCKETS = HISTOGRAM_STEPS / 4,
  BANDS = HISTOGRAM_BUCKETS / BAND_BUCKETS,
  GROUP_MOST_VALUES = 48,
  GROUP_MOST_SHIFT = 63,
  SERIES_MOST_BINS = 4096
};

// A band holds the runs that lasted within a quarter of a doubling.
static inline uint32_t slices_band(uint64_t duration_ns) {
  return histogram_bucket(duration_ns) / BAND_BUCKETS;
}

// Numbers are in one range when their bits agree after a shift: 0 for equal numbers, 50 for a
// quarter of a doubling, 52 for a doubling. So ranges nest, and those of any two profiles merge.
uint64_t slices_range(double number, uint32_t shift);

struct profile_value {
  char *name;
  char *text; // null for a number
  double number;
};

struct profile_slow_run {
  uint64_t wall_ns;
  uint64_t start_ns; // since its process began to be profiled
  uint64_t start_unix_us;
  uint32_t source; // in a merged profile
  uint64_t samples;
  char *hottest;        // the row with most of them; null without any
  char *hottest_symbol; // may be null even so
  double hottest_share;
  struct profile_value *parameters;
  size_t parameter_count;
};

enum group_kind {
  GROUP_NUMBERS,
  GROUP_TEXT,
  GROUP_REST // texts past the limit, and numbers that are not finite
};

struct profile_group {
  char *parameter;
  enum group_kind kind;
  char *text;
  double minimum, maximum; // of the numbers that it saw
  uint32_t shift;          // see slices_range; the same for all numbers of a parameter
  struct profile_pipeline slice;
};

// What other parts of the runtime measure over some runs. All zeros for nothing.
struct profile_measures {
  bool has_energy;
  double energy_j;
  struct profile_counters counters;
};

struct profile_bin {
  uint64_t from_ns, to_ns; // a bin of runs: its first start and its last end. Otherwise its edges
  struct profile_measures measures;
  struct profile_pipeline slice; // the process has time in it, but no runs
};

// Bin i holds the runs that ended from `start + i * width` on, counting runs or nanoseconds.
struct profile_series {
  bool is_by_runs;
  uint64_t start, width;
  struct profile_bin *bins;
  size_t bin_count;
};

struct profile_slices {
  // Ascending. Their rows hold time as it was sampled, not rescaled: a band of short runs may have
  // all the samples of its neighbour, so bands are pooled first.
  struct profile_pipeline *bands;
  size_t band_count;
  struct profile_slow_run *slowest; // the longest first
  size_t slowest_count;
  struct profile_group *groups; // in the order of slices_sort_groups
  size_t group_count;
  struct profile_series series; // no bins unless it was asked for
};

// Each band, group and bin in turn, and then null. These two take null.
struct profile_pipeline *slices_at(const struct profile_slices *slices, size_t index);
void slices_free(struct profile_slices *slices);

void slices_free_run(struct profile_slow_run *run);
void slices_free_group(struct profile_group *group);

// By parameter; then numbers, ascending; then texts; then the rest. 0 for the same group.
int slices_compare_groups(const struct profile_group *a, const struct profile_group *b);
void slices_sort_groups(struct profile_slices *slices);

void slices_add_measures(struct profile_measures *sum, const struct profile_measures *more);

#endif
