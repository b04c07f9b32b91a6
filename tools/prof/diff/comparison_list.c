// Chooses the changes to show. Each is told once: as a row where one caller accounts for it, and
// otherwise as its function, summed over all callers.
#include "diff/comparison.h"
#include "support/failure.h"

#include <math.h>
#include <stdlib.h>

// A change of less than this share of a run is left out.
static const double SMALLEST_CHANGE = 0.005;

// A row whose change is this near to its function's speaks for it.
static const double SPEAKING_TOLERANCE = 0.2;

static bool is_large(const struct pipeline_change *pipeline, const struct row_change *change) {
  return fabs(comparison_growth_ns(change)) >= SMALLEST_CHANGE * pipeline->run.old_ns;
}

static bool is_slower(const struct row_change *change) {
  return comparison_growth_ns(change) > 0 && noise_is_exceeded(change->self);
}

static void list_notable(struct pipeline_change *pipeline) {
  bool *is_seen = must_allocate(pipeline->function_count, sizeof *is_seen);
  for (size_t i = 0; i < pipeline->function_count; i++)
    pipeline->functions[i].is_listed = is_large(pipeline, &pipeline->functions[i]);
  for (struct row_change *row = pipeline->rows; row < pipeline->rows + pipeline->row_count; row++) {
    struct row_change *function = &pipeline->functions[row->function];
    double all_ns = comparison_growth_ns(function);
    double ns = comparison_growth_ns(row);
    bool speaks = !is_seen[row->function] && !row->has_moved && function->is_listed &&
                  fabs(ns - all_ns) <= SPEAKING_TOLERANCE * fabs(all_ns) &&
                  (noise_is_exceeded(row->self) || !noise_is_exceeded(function->self));
    is_seen[row->function] = true;
    function->is_listed &= !speaks;
    // A sum hides a function that is slower for one caller and faster for another.
    bool is_hidden = !function->is_listed || ns * all_ns <= 0 || fabs(ns) > 2 * fabs(all_ns);
    row->is_listed = speaks || (is_hidden && !row->has_moved && is_large(pipeline, row) &&
                                noise_is_exceeded(row->self));
  }
  free(is_seen);
}

static int by_size(const void *left, const void *right) {
  return comparison_by_size(*(struct row_change *const *)left, *(struct row_change *const *)right);
}

struct row_change **comparison_listed(const struct pipeline_change *pipeline) {
  struct row_change **listed =
      must_allocate(pipeline->function_count + pipeline->row_count + 1, sizeof *listed);
  size_t count = 0;
  for (size_t i = 0; i < pipeline->function_count; i++)
    if (pipeline->functions[i].is_listed)
      listed[count++] = &pipeline->functions[i];
  for (size_t i = 0; i < pipeline->row_count; i++)
    if (pipeline->rows[i].is_listed)
      listed[count++] = &pipeline->rows[i];
  qsort(listed, count, sizeof *listed, by_size);
  return listed;
}

// What became slower has the first claim on the list, however much else became faster. The
// largest gains still follow, or time that went from one function to others would read as all loss.
static void keep_most(struct pipeline_change *pipeline, size_t most, size_t least_gains) {
  struct row_change **listed = comparison_listed(pipeline);
  size_t gains = 0;
  for (int wants_slower = 1; wants_slower >= 0; wants_slower--) {
    for (size_t i = 0; listed[i]; i++) {
      if (is_slower(listed[i]) != wants_slower)
        continue;
      bool is_gain = !wants_slower && noise_is_exceeded(listed[i]->self);
      gains += is_gain;
      listed[i]->is_listed = most > 0 || (is_gain && gains <= least_gains);
      pipeline->unlisted += !listed[i]->is_listed;
      most -= most > 0;
    }
  }
  free(listed);
}

void comparison_list(struct pipeline_change *pipeline, size_t most, size_t least_gains) {
  pipeline->unlisted = 0;
  if (most != SIZE_MAX) {
    list_notable(pipeline);
    keep_most(pipeline, most, least_gains);
    return;
  }
  for (size_t i = 0; i < pipeline->function_count; i++)
    pipeline->functions[i].is_listed =
        pipeline->functions[i].row_count > 1 || pipeline->functions[i].has_moved;
  for (size_t i = 0; i < pipeline->row_count; i++)
    pipeline->rows[i].is_listed = true;
}
