// Two profiles side by side: which tables, functions and rows correspond, and how each changed.
#ifndef PROF_COMPARISON_H
#define PROF_COMPARISON_H

#include "diff/noise.h"

#include <jansson.h>

enum { COMPARISON_LISTED = 12, COMPARISON_GAINS = 3 };

// Of a row, or of a function: the sum of its rows, whoever called them.
struct row_change {
  const struct profile_row *old, *new; // one may be null. A function has its first rows here
  const struct profile_row *row;       // the new one, if there is one
  const struct profile_row *caller;    // null for the root and for a function
  struct change self, total;
  size_t function;  // of a row: its place among the functions
  size_t row_count; // of a function: its rows with self time, on the side that has more
  bool has_moved;   // its function has other callers now, so the row's own change means nothing
  bool is_partial;  // on either side, so `total` repeats `self`
  bool is_listed;
  bool is_phase; // see scaling.h
};

struct pipeline_change {
  const struct profile_pipeline *old, *new; // null where it has no runs; never both
  const struct profile_pipeline *table;     // the new one, if there is one
  struct change run;
  // Where both have samples. In each, the largest change of self time is first.
  struct row_change *rows, *functions;
  size_t row_count, function_count;
  size_t unlisted; // changes that the limit kept off the list
  bool failed;
};

// Borrows from the profiles.
struct comparison {
  const struct profile *old, *new;
  struct pipeline_change *pipelines; // in the table's order, then those that are gone
  size_t pipeline_count;
  struct pipeline_change *threads; // likewise, but for those that only waited
  size_t thread_count;
  json_t *differences;             // as from configuration_differences
  double old_threads, new_threads; // both 0, unless they worked with different numbers
};

// `glob` chooses tables, and may be null. It lists COMPARISON_LISTED changes of each.
struct comparison comparison_make(const struct profile *old, const struct profile *new,
                                  const char *glob);
void comparison_free(struct comparison *comparison);

// Each pipeline in turn, then each thread table, and then null.
struct pipeline_change *comparison_at(const struct comparison *comparison, size_t index);

// Chooses at most so many rows and functions to show; with SIZE_MAX, however little they changed.
// The largest `least_gains` of what clearly became faster are listed even past `most`.
void comparison_list(struct pipeline_change *pipeline, size_t most, size_t least_gains);

// Those that were chosen, the largest change first and then null, for the caller to free.
struct row_change **comparison_listed(const struct pipeline_change *pipeline);

// The function whose self time grew the most, or null.
const struct row_change *comparison_culprit(const struct pipeline_change *pipeline);

static inline double comparison_growth_ns(const struct row_change *row) {
  return row->self.new_ns - row->self.old_ns;
}

// For qsort: the largest change of self time first.
int comparison_by_size(const void *left, const void *right);

json_t *comparison_describe(const struct comparison *comparison);
void comparison_put_table(const struct comparison *comparison, FILE *stream);

#endif
