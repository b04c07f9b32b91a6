// A pipeline's estimate: the cost of each row that has counts, and of the whole.
#ifndef PROF_COSTING_H
#define PROF_COSTING_H

#include "machine/cost.h"
#include "table/table.h"

struct costing_options {
  const struct machine *machine;
  const struct machine *origin; // that the profile was made on; may be null
  int level;                    // -1 to choose one for each row
  size_t threads;               // for the rows that ran in parallel; 0 for as many as they had
  const char *pipeline;         // a glob for those to show, or null
  bool series;
};

struct costing_row {
  const struct profile_row *row;
  struct conditions conditions;
  struct cost cost;
  bool is_nested; // it is priced as a part of that pipeline, so `conditions` says nothing
};

struct costing {
  const struct profile_pipeline *pipeline;
  struct costing_row *rows; // the longest first
  size_t row_count;
  struct cost uncounted, whole;     // the first is at its measured time
  struct profile_counters counters; // of all its rows, once it has been priced
};

// One for each of the profile's pipelines.
struct costing *costing_make(const struct profile *profile, const struct costing_options *options);
void costing_free(struct costing *costings, size_t count);

void costing_put_table(const struct table *table, const struct costing_options *options);
json_t *costing_describe(const struct profile *profile, const struct costing_options *options);

// The first fails the command unless there is a series with counts to show.
void costing_require_series(const struct profile *profile, const struct costing_options *options,
                            const char *path);
void costing_put_series(const struct table *table, const struct costing *costing);
json_t *costing_describe_series(const struct costing *costing);

// A dash for what is not finite.
struct figure figure_if_known(double value, const char *unit);

// Adds a cost's time, energy, power and contributors to an object.
void costing_describe_cost(json_t *object, const struct cost *cost);

#endif
