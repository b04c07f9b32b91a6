#include "diff/comparison.h"

#include "diff/matching.h"
#include "diff/scaling.h"
#include "merge/configuration.h"
#include "model/functions.h"
#include "model/labels.h"
#include "model/threads.h"
#include "read/filter.h"
#include "table/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { OLD, NEW, SIDES };

// One of the two pipelines.
struct side {
  const struct profile_pipeline *pipeline;
  struct profile_pipeline own; // the same rows, with the times that are compared
  struct estimate run;
  struct functions functions;
  struct profile_pipeline flat; // a row for each function, right under the root
  size_t *changes;              // for each function, its place among the changes
};

// What explains a thread's waits is compared in its own thread's table.
static void open_side(struct side *side, const struct profile_pipeline *pipeline) {
  struct profile_pipeline own = *pipeline;
  struct profile_row *rows = own.rows = must_allocate(own.row_count, sizeof *rows);
  memcpy(rows, pipeline->rows, own.row_count * sizeof *rows);
  struct functions functions;
  if ((own.thread_count && !threads_keep_own_time(&own)) || !functions_collect(&own, &functions))
    fail("out of memory");
  *side = (struct side){pipeline, *pipeline, noise_of_run(pipeline), .functions = functions};
  side->own.rows = rows;
  side->flat.row_count = side->functions.count;
  side->flat.rows = must_allocate(side->functions.count, sizeof *side->flat.rows);
  side->changes = must_allocate(side->functions.count, sizeof *side->changes);
  for (size_t i = 0; i < side->functions.count; i++) {
    struct profile_row *row = &side->flat.rows[i];
    *row = *side->functions.items[i].row;
    row->parent = i ? 0 : -1;
    row->self_ns = side->functions.items[i].self_ns;
    row->total_ns = side->functions.items[i].total_ns;
    row->is_partial = functions_is_partial(side->functions.items[i].partial_ns, row->total_ns);
  }
}

static void close_side(struct side *side) {
  functions_free(&side->functions);
  free(side->own.rows);
  free(side->flat.rows);
  free(side->changes);
}

static struct row_change change_of(const struct side sides[SIDES], const struct profile_row *old,
                                   const struct profile_row *new) {
  const struct profile_row *rows[SIDES] = {old, new};
  struct estimate self[SIDES];
  struct estimate total[SIDES];
  for (int i = 0; i < SIDES; i++) {
    self[i] = noise_of_part(sides[i].pipeline, sides[i].run, rows[i] ? rows[i]->self_ns : 0);
    total[i] = noise_of_part(sides[i].pipeline, sides[i].run, rows[i] ? rows[i]->total_ns : 0);
  }
  bool is_partial = (old && old->is_partial) || (new && new->is_partial);
  const struct estimate *known = is_partial ? self : total;
  return (struct row_change){.old = old,
                             .new = new,
                             .row = new ? new : old,
                             .self = noise_compare(self[OLD], self[NEW]),
                             .total = noise_compare(known[OLD], known[NEW]),
                             .is_partial = is_partial};
}

// A change for each row of two trees that has time in either.
static struct row_change *pair_up(const struct side sides[SIDES],
                                  const struct profile_pipeline *old,
                                  const struct profile_pipeline *new, size_t *count) {
  struct row_change *changes = must_allocate(old->row_count + new->row_count, sizeof *changes);
  bool *taken = must_allocate(old->row_count, sizeof *taken);
  size_t *matches = matching_find(old, new, taken);
  for (size_t i = 0; i < new->row_count; i++) {
    const struct profile_row *before = matches[i] == CATALOG_ABSENT ? NULL : &old->rows[matches[i]];
    if (new->rows[i].total_ns || (before && before->total_ns))
      changes[(*count)++] = change_of(sides, before, &new->rows[i]);
  }
  for (size_t i = 0; i < old->row_count; i++)
    if (!taken[i] && old->rows[i].total_ns)
      changes[(*count)++] = change_of(sides, &old->rows[i], NULL);
  free(matches);
  free(taken);
  qsort(changes, *count, sizeof *changes, comparison_by_size);
  return changes;
}

int comparison_by_size(const void *left, const void *right) {
  const struct row_change *a = left;
  const struct row_change *b = right;
  if (fabs(comparison_growth_ns(a)) != fabs(comparison_growth_ns(b)))
    return fabs(comparison_growth_ns(a)) > fabs(comparison_growth_ns(b)) ? -1 : 1;
  if (a->self.new_ns != b->self.new_ns)
    return a->self.new_ns > b->self.new_ns ? -1 : 1;
  return strcmp(row_label(a->row), row_label(b->row));
}

static const struct profile_row *original(const struct side *side, const struct profile_row *own) {
  return own ? &side->pipeline->rows[own - side->own.rows] : NULL;
}

// Leaves the flat pipeline for the function's first row in the tree.
static const struct profile_row *note_function(struct side *side, const struct profile_row *flat,
                                               size_t place) {
  if (!flat)
    return NULL;
  side->changes[flat - side->flat.rows] = place;
  return original(side, side->functions.items[flat - side->flat.rows].row);
}

static size_t function_of(const struct side *side, const struct profile_row *row) {
  return side->changes[side->functions.of_row[row - side->own.rows]];
}

static void compare_parts(struct pipeline_change *change) {
  struct side sides[SIDES];
  open_side(&sides[OLD], change->old);
  open_side(&sides[NEW], change->new);
  change->functions = pair_up(sides, &sides[OLD].flat, &sides[NEW].flat, &change->function_count);
  for (size_t i = 0; i < change->function_count; i++) {
    struct row_change *function = &change->functions[i];
    function->old = note_function(&sides[OLD], function->old, i);
    function->new = note_function(&sides[NEW], function->new, i);
    function->row = function->new ? function->new : function->old;
  }
  change->rows = pair_up(sides, &sides[OLD].own, &sides[NEW].own, &change->row_count);
  for (struct row_change *row = change->rows; row < change->rows + change->row_count; row++) {
    row->function = row->new && row->new->total_ns ? function_of(&sides[NEW], row->new)
                                                   : function_of(&sides[OLD], row->old);
    row->old = original(&sides[OLD], row->old);
    row->new = original(&sides[NEW], row->new);
    row->row = row->new ? row->new : row->old;
    const struct profile_row *rows = row->new ? change->new->rows : change->old->rows;
    row->caller = row->row->parent < 0 ? NULL : &rows[row->row->parent];
  }
  close_side(&sides[OLD]);
  close_side(&sides[NEW]);
}

// How the rows of one function changed, in self time or in total time.
struct flow {
  double gained_ns, lost_ns;
  double unmatched_ns; // of both, in rows that only one side has, or under a partial row
};

static void add_flow(struct flow *flow, struct change change, bool is_matched) {
  double ns = change.new_ns - change.old_ns;
  *(ns > 0 ? &flow->gained_ns : &flow->lost_ns) += fabs(ns);
  flow->unmatched_ns += is_matched ? 0 : fabs(ns);
}

// Much of what some rows lost others gained, and rows that came or went account for that.
static bool is_move(struct flow flow) {
  double passed_ns = fmin(flow.gained_ns, flow.lost_ns);
  return passed_ns > 0.1 * fmax(flow.gained_ns, flow.lost_ns) && flow.unmatched_ns >= passed_ns / 2;
}

// For each row of one side, whether it is under a row that is partial on either. From malloc.
static bool *find_under_partial(const struct pipeline_change *change, int side) {
  const struct profile_pipeline *table = side == OLD ? change->old : change->new;
  bool *is_partial = must_allocate(table->row_count, sizeof *is_partial);
  bool *is_under = must_allocate(table->row_count, sizeof *is_under);
  for (size_t i = 0; i < change->row_count; i++) {
    const struct profile_row *row = side == OLD ? change->rows[i].old : change->rows[i].new;
    if (row)
      is_partial[row - table->rows] = change->rows[i].is_partial;
  }
  for (size_t i = 1; i < table->row_count; i++)
    is_under[i] = is_partial[table->rows[i].parent] || is_under[table->rows[i].parent];
  free(is_partial);
  return is_under;
}

// Time passes between the rows under a partial row and those beside it, even where both sides have
// all of those rows. So a function that clearly changed under one has moved if it also changed the
// other way somewhere, by however little of its whole change.
struct shift {
  bool has_gained, has_lost, is_under_partial;
};

static void add_shift(struct shift *shift, struct change self, bool is_under_partial) {
  if (!noise_is_exceeded(self))
    return;
  *(self.new_ns > self.old_ns ? &shift->has_gained : &shift->has_lost) = true;
  shift->is_under_partial |= is_under_partial;
}

static bool is_shift(struct shift shift) {
  return shift.has_gained && shift.has_lost && shift.is_under_partial;
}

// A function moves in the tree when a caller gains or loses its token, or is renamed.
static void find_moves(struct pipeline_change *change) {
  struct {
    struct flow self, total;
    struct shift shift;
    size_t rows[SIDES];
  } *sums = must_allocate(change->function_count, sizeof *sums);
  bool *is_under[SIDES] = {find_under_partial(change, OLD), find_under_partial(change, NEW)};
  for (struct row_change *row = change->rows; row < change->rows + change->row_count; row++) {
    bool is_under_partial = (row->old && is_under[OLD][row->old - change->old->rows]) ||
                            (row->new && is_under[NEW][row->new - change->new->rows]);
    bool is_matched = row->old && row->new && !is_under_partial;
    add_flow(&sums[row->function].self, row->self, is_matched);
    add_flow(&sums[row->function].total, row->total, is_matched);
    add_shift(&sums[row->function].shift, row->self, is_under_partial);
    sums[row->function].rows[OLD] += row->self.old_ns > 0;
    sums[row->function].rows[NEW] += row->self.new_ns > 0;
  }
  for (size_t i = 0; i < change->function_count; i++) {
    const size_t *rows = sums[i].rows;
    change->functions[i].has_moved =
        is_move(sums[i].self) || is_move(sums[i].total) || is_shift(sums[i].shift);
    change->functions[i].row_count = rows[OLD] > rows[NEW] ? rows[OLD] : rows[NEW];
  }
  for (size_t i = 0; i < change->row_count; i++)
    change->rows[i].has_moved = change->functions[change->rows[i].function].has_moved;
  free(is_under[OLD]);
  free(is_under[NEW]);
  free(sums);
}

static struct pipeline_change compare(const struct profile_pipeline *old,
                                      const struct profile_pipeline *new) {
  struct pipeline_change change = {old, new, new ? new : old,
                                   .run = noise_compare(noise_of_run(old), noise_of_run(new))};
  if (old && new && old->samples &&new->samples) {
    compare_parts(&change);
    find_moves(&change);
    comparison_list(&change, COMPARISON_LISTED, COMPARISON_GAINS);
  }
  return change;
}

// The tables of one list in both profiles.
struct tables {
  const struct profile_pipeline *old, *new;
  size_t old_count, new_count;
  size_t *(*number)(struct catalog *, const struct profile *);
};

static bool is_compared(const char *glob, const struct profile_pipeline *pipeline) {
  return pipeline->runs && filter_matches_pipeline(glob, pipeline);
}

static struct pipeline_change *compare_tables(const struct comparison *comparison,
                                              struct tables tables, const char *glob,
                                              size_t *count) {
  struct pipeline_change *changes =
      must_allocate(tables.old_count + tables.new_count, sizeof *changes);
  struct catalog catalog = {0};
  free(tables.number(&catalog, comparison->old)); // they are numbered as they are indexed
  size_t *numbers = tables.number(&catalog, comparison->new);
  bool *taken = must_allocate(tables.old_count, sizeof *taken);
  const struct profile_pipeline **order = must(table_order_all(comparison->new));
  for (size_t i = 0; order[i]; i++) {
    if ((order[i]->thread_count > 0) != (tables.number == catalog_add_threads) ||
        !is_compared(glob, order[i]))
      continue;
    size_t number = numbers[order[i] - tables.new];
    bool in_both = number < tables.old_count && tables.old[number].runs;
    if (in_both)
      taken[number] = true;
    changes[(*count)++] = compare(in_both ? &tables.old[number] : NULL, order[i]);
  }
  for (size_t i = 0; i < tables.old_count; i++)
    if (!taken[i] && is_compared(glob, &tables.old[i]))
      changes[(*count)++] = compare(&tables.old[i], NULL);
  free(order);
  free(taken);
  free(numbers);
  catalog_free(&catalog);
  return changes;
}

static void free_change(struct pipeline_change *change) {
  free(change->rows);
  free(change->functions);
}

static void drop_idle_threads(struct comparison *comparison) {
  double old_ns = threads_all_busy_ns(comparison->old);
  double new_ns = threads_all_busy_ns(comparison->new);
  size_t kept = 0;
  for (size_t i = 0; i < comparison->thread_count; i++) {
    struct pipeline_change *change = &comparison->threads[i];
    if ((!change->old || threads_only_waited(change->old, old_ns)) &&
        (!change->new || threads_only_waited(change->new, new_ns)))
      free_change(change);
    else
      comparison->threads[kept++] = *change;
  }
  comparison->thread_count = kept;
}

struct comparison comparison_make(const struct profile *old, const struct profile *new,
                                  const char *glob) {
  struct comparison comparison = {
      .old = old, .new = new, .differences = configuration_differences(old, new)};
  struct tables pipelines = {old->pipelines, new->pipelines, old->pipeline_count,
                             new->pipeline_count, catalog_add_pipelines};
  struct tables threads = {old->thread_tables, new->thread_tables, old->thread_table_count,
                           new->thread_table_count, catalog_add_threads};
  comparison.pipelines = compare_tables(&comparison, pipelines, glob, &comparison.pipeline_count);
  comparison.threads = compare_tables(&comparison, threads, glob, &comparison.thread_count);
  if (!glob)
    drop_idle_threads(&comparison);
  scaling_find(&comparison);
  return comparison;
}

struct pipeline_change *comparison_at(const struct comparison *comparison, size_t index) {
  if (index < comparison->pipeline_count)
    return &comparison->pipelines[index];
  index -= comparison->pipeline_count;
  return index < comparison->thread_count ? &comparison->threads[index] : NULL;
}

void comparison_free(struct comparison *comparison) {
  for (size_t i = 0; comparison_at(comparison, i); i++)
    free_change(comparison_at(comparison, i));
  free(comparison->pipelines);
  free(comparison->threads);
  json_decref(comparison->differences);
  *comparison = (struct comparison){0};
}

const struct row_change *comparison_culprit(const struct pipeline_change *pipeline) {
  for (size_t i = 0; i < pipeline->function_count; i++)
    if (comparison_growth_ns(&pipeline->functions[i]) > 0)
      return &pipeline->functions[i];
  return NULL;
}
