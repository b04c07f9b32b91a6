// Two profiles side by side: which pipelines and rows correspond, and how each changed.
#ifndef PROF_COMPARISON_H
#define PROF_COMPARISON_H

#include "diff/noise.h"

#include <jansson.h>

struct row_change {
  const struct profile_row *old, *new; // one may be null
  const char *name, *caller;           // the root has no caller
  struct change self, total;
};

struct pipeline_change {
  const struct profile_pipeline *old, *new; // null where it has no runs; never both
  const char *name;
  bool process;
  struct change run;
  struct row_change *rows; // where both have samples; the largest change of self time first
  size_t row_count;
  bool failed;
};

// Borrows from the profiles.
struct comparison {
  const struct profile *old, *new;
  struct pipeline_change *pipelines; // in the table's order, then those that are gone
  size_t pipeline_count;
  json_t *differences; // as from configuration_differences
};

// `glob` chooses pipelines, and may be null.
struct comparison comparison_make(const struct profile *old, const struct profile *new,
                                  const char *glob);
void comparison_free(struct comparison *comparison);

// The row whose self time grew the most, or null.
const struct row_change *comparison_culprit(const struct pipeline_change *pipeline);

json_t *comparison_describe(const struct comparison *comparison);
void comparison_put_table(const struct comparison *comparison, size_t max_rows, FILE *stream);

#endif
