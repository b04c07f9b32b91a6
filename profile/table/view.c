#include "table/view.h"

#include "model/functions.h"
#include "model/labels.h"
#include "model/rows.h"
#include "model/threads.h"
#include "model/tree.h"
#include "table/chains.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { EXPLANATION_DISCOUNT = 4, DEEPEST_IDLE_WAIT = 3 };

// A tree that is too long loses depth before breadth. Step by step, larger rows are closed: they
// keep their line and lose their callees'. A row that is open shows all its notable callees.
static const double CLOSING_STEP = 1.25, LARGEST_CLOSED_SHARE = 0.4;
static const double NOTABLE_SHARE = 0.03, KEPT_SHARE = 0.1, NEGLIGIBLE_SHARE = 0.005;

// Longest first. Ties keep the order of the rows, in which a parent precedes its children.
static int compare(uint64_t a_ns, uint64_t b_ns, const struct view_line *a,
                   const struct view_line *b) {
  if (a_ns != b_ns)
    return a_ns > b_ns ? -1 : 1;
  return (a->row > b->row) - (a->row < b->row);
}

static int by_total(const void *left, const void *right) {
  const struct view_line *a = left;
  const struct view_line *b = right;
  return compare(a->total_ns, b->total_ns, a, b);
}

static int by_self(const void *left, const void *right) {
  const struct view_line *a = left;
  const struct view_line *b = right;
  return compare(a->self_ns, b->self_ns, a, b);
}

static int by_name(const void *left, const void *right) {
  const struct view_line *a = left;
  const struct view_line *b = right;
  int order = strcmp(row_label(a->row), row_label(b->row));
  return order ? order : by_total(a, b);
}

static void sort_lines(struct view *view, enum view_order order) {
  static int (*const comparisons[])(const void *, const void *) = {
      [VIEW_BY_TOTAL] = by_total, [VIEW_BY_SELF] = by_self, [VIEW_BY_NAME] = by_name};
  if (order != VIEW_NATURAL)
    qsort(view->lines, view->count, sizeof *view->lines, comparisons[order]);
}

static void keep_largest(struct view *view, enum view_order size,
                         const struct view_limits *limits) {
  sort_lines(view, size);
  if (view->count > limits->max_rows)
    view->count = limits->max_rows;
  sort_lines(view, limits->order);
}

static bool is_large(const struct profile_pipeline *pipeline, const struct view_limits *limits,
                     uint64_t ns) {
  return ns && (double)ns >= limits->min_share * (double)pipeline->wall_ns;
}

// What the walk of a tree knows about one row.
struct branch {
  bool shown;
  int32_t first_shown, next_shown; // its children and siblings, in the order asked for
  int32_t last_hidden;             // one of its folded children
  size_t size;                     // rows with any time, in it and below it
  struct view_line fold;           // the sum of its folded children
};

struct walk {
  const struct profile_pipeline *pipeline;
  const struct view_limits *limits;
  struct tree_node *nodes;
  struct branch *branches;
  bool *is_foreign;
  double closed_share; // rows under this are closed; 0 unless the tree was too long
};

static struct view_line line_of_row(const struct walk *walk, size_t index) {
  const struct profile_row *row = &walk->pipeline->rows[index];
  uint64_t own_thread_ns = row->self_ns ? row->thread_ns : 0;
  return (struct view_line){.row = row,
                            .is_partial = row->is_partial,
                            .depth = walk->nodes[index].depth,
                            .total_ns = row->total_ns,
                            .self_ns = row->self_ns,
                            .share_ns = row_known_ns(row),
                            .thread_ns = row->is_partial ? own_thread_ns
                                                         : walk->nodes[index].total_thread_ns,
                            .watched_ns = row->watched_ns,
                            .running_ns = row->running_ns};
}

// Whether another thread's row is below the line that names that thread, under a wait near the
// root; or is a third thread's.
static bool is_remote_explanation(const struct walk *walk, const struct profile_row *row) {
  const struct profile_row *rows = walk->pipeline->rows;
  size_t threads = 0;
  for (; walk->is_foreign[row->parent]; row = &rows[row->parent])
    threads += rows[row->parent].kind == ROW_THREAD;
  return threads > 1 || (threads && walk->nodes[row->parent].depth <= DEEPEST_IDLE_WAIT);
}

// A pool waits for work near its start function, and that wait is explained by all that its feeder
// did meanwhile. In a short table of threads, other threads' rows must not crowd out their own.
static void discount_explanations(const struct walk *walk, struct view *scratch) {
  size_t kept = 0;
  for (size_t i = 0; i < scratch->count; i++) {
    struct view_line line = scratch->lines[i];
    bool is_foreign = walk->is_foreign[line.row - walk->pipeline->rows];
    line.total_ns /= is_foreign ? EXPLANATION_DISCOUNT : 1;
    if (!is_foreign || (is_large(walk->pipeline, walk->limits, line.total_ns) &&
                        !is_remote_explanation(walk, line.row)))
      scratch->lines[kept++] = line;
  }
  scratch->count = kept;
}

static void close_rows(const struct walk *walk, struct view *scratch) {
  const struct profile_pipeline *pipeline = walk->pipeline;
  size_t kept = 1;
  for (size_t i = 1; i < scratch->count; i++) {
    const struct view_line *line = &scratch->lines[i];
    double share = (double)line->total_ns / (double)pipeline->wall_ns;
    double caller_share =
        (double)pipeline->rows[line->row->parent].total_ns / (double)pipeline->wall_ns;
    if (share >= KEPT_SHARE ||
        (share >= NOTABLE_SHARE ? caller_share : share) >= walk->closed_share)
      scratch->lines[kept++] = *line;
  }
  scratch->count = kept;
}

// No row is larger than its parent, so the largest rows always form a tree.
static void choose_rows(struct walk *walk, struct view *scratch) {
  const struct profile_pipeline *pipeline = walk->pipeline;
  for (size_t i = 0; i < pipeline->row_count; i++) {
    walk->branches[i].first_shown = walk->branches[i].next_shown = TREE_NONE;
    if (i == 0 || (walk->nodes[i].depth <= walk->limits->max_depth &&
                   is_large(pipeline, walk->limits, pipeline->rows[i].total_ns)))
      scratch->lines[scratch->count++] = line_of_row(walk, i);
  }
  if (pipeline->thread_count && walk->limits->max_lines)
    discount_explanations(walk, scratch);
  if (walk->closed_share > 0)
    close_rows(walk, scratch);
  keep_largest(scratch, VIEW_BY_TOTAL, walk->limits);
  while (scratch->count) {
    const struct profile_row *row = scratch->lines[--scratch->count].row;
    struct branch *branch = &walk->branches[row - pipeline->rows];
    branch->shown = true;
    if (row->parent == TREE_NONE)
      continue;
    branch->next_shown = walk->branches[row->parent].first_shown;
    walk->branches[row->parent].first_shown = (int32_t)(row - pipeline->rows);
  }
}

static void fold_rows(struct walk *walk) {
  for (size_t i = walk->pipeline->row_count; i-- > 1;) {
    const struct profile_row *row = &walk->pipeline->rows[i];
    struct branch *branch = &walk->branches[i];
    struct branch *parent = &walk->branches[row->parent];
    if (!row->total_ns)
      continue;
    parent->size += ++branch->size;
    if (branch->shown)
      continue;
    parent->last_hidden = (int32_t)i;
    parent->fold.folded += branch->size;
    parent->fold.depth = walk->nodes[i].depth;
    parent->fold.total_ns += row->total_ns;
    parent->fold.self_ns = parent->fold.share_ns = parent->fold.total_ns;
    parent->fold.thread_ns += walk->nodes[i].total_thread_ns;
  }
}

// A fold of one row would take as much room as the row, and say less. A tree that was too long has
// no fold under a closed row, or for next to no time.
static void add_fold(const struct walk *walk, const struct branch *branch, struct view *view) {
  bool says_little =
      branch->first_shown == TREE_NONE ||
      (double)branch->fold.total_ns < NEGLIGIBLE_SHARE * (double)walk->pipeline->wall_ns;
  if (walk->closed_share > 0 && says_little)
    return;
  if (branch->fold.folded == 1 && branch->fold.depth <= walk->limits->max_depth)
    view->lines[view->count++] = line_of_row(walk, (size_t)branch->last_hidden);
  else if (branch->fold.folded)
    view->lines[view->count++] = branch->fold;
}

static void list_rows(const struct walk *walk, struct view *view) {
  const struct branch *branches = walk->branches;
  for (int32_t row = 0; row != TREE_NONE;) {
    view->lines[view->count++] = line_of_row(walk, (size_t)row);
    if (branches[row].first_shown != TREE_NONE) {
      row = branches[row].first_shown;
      continue;
    }
    add_fold(walk, &branches[row], view);
    while (row > 0 && branches[row].next_shown == TREE_NONE) {
      row = walk->pipeline->rows[row].parent;
      add_fold(walk, &branches[row], view);
    }
    row = branches[row].next_shown;
  }
}

static bool make_tree(const struct profile_pipeline *pipeline, const struct view_limits *limits,
                      double closed_share, struct view *view) {
  struct walk walk = {pipeline,
                      limits,
                      tree_link(pipeline),
                      calloc(pipeline->row_count, sizeof *walk.branches),
                      threads_find_foreign(pipeline),
                      closed_share};
  // A fold stands for at least one row, so there are never more lines than rows.
  *view = (struct view){.lines = calloc(pipeline->row_count, sizeof *view->lines)};
  bool allocated = walk.nodes && walk.branches && walk.is_foreign && view->lines;
  if (allocated) {
    choose_rows(&walk, view);
    fold_rows(&walk);
    list_rows(&walk, view);
  }
  free(walk.nodes);
  free(walk.branches);
  free(walk.is_foreign);
  return allocated && (!limits->joins_chains || chains_join(pipeline, limits->min_share, view));
}

bool view_tree(const struct profile_pipeline *pipeline, const struct view_limits *limits,
               struct view *view) {
  double closed_share = 0;
  while (make_tree(pipeline, limits, closed_share, view)) {
    closed_share = closed_share > 0 ? closed_share * CLOSING_STEP : 2 * NEGLIGIBLE_SHARE;
    if (!limits->max_lines || view->count <= limits->max_lines ||
        closed_share > LARGEST_CLOSED_SHARE)
      return true;
    free(view->lines);
  }
  return false;
}

bool view_beside(const struct profile_pipeline *pipeline, struct profile_pipeline *beside) {
  *beside = (struct profile_pipeline){.runs = pipeline->runs, .wall_ns = pipeline->wall_ns};
  size_t first = 0;
  while (first < pipeline->row_count && !row_is_beside(&pipeline->rows[first]))
    first++;
  if (first == pipeline->row_count)
    return true;
  beside->rows = calloc(pipeline->row_count, sizeof *beside->rows);
  for (; beside->rows && beside->row_count < pipeline->row_count; beside->row_count++) {
    struct profile_row row = pipeline->rows[beside->row_count];
    if (!row_is_beside(&row))
      row.thread_ns = row.watched_ns = row.running_ns = 0;
    row.self_ns = row.thread_ns;
    beside->rows[beside->row_count] = row;
  }
  rows_add_up(beside);
  return beside->rows != NULL;
}

// Ends a flat list with one line for the self time that it leaves out.
static void fold_functions(const struct functions *functions, struct view *view) {
  struct view_line rest = {0};
  for (size_t i = 0; i < functions->count; i++) {
    rest.folded += functions->items[i].self_ns > 0;
    rest.self_ns += functions->items[i].self_ns;
  }
  for (size_t i = 0; i < view->count; i++) {
    rest.folded -= view->lines[i].self_ns > 0;
    rest.self_ns -= view->lines[i].self_ns;
  }
  rest.total_ns = rest.share_ns = rest.self_ns;
  if (rest.folded)
    view->lines[view->count++] = rest;
}

bool view_has_partial(const struct view *view) {
  for (size_t i = 0; i < view->count; i++)
    if (view->lines[i].is_partial)
      return true;
  return false;
}

// A name may hold a glob's special characters, as "operator[]" does, so it also matches itself.
bool view_matches_text(const char *glob, const char *text) {
  return strcmp(glob, text) == 0 || fnmatch(glob, text, 0) == 0;
}

bool view_matches(const char *glob, const struct profile_row *row) {
  return view_matches_text(glob, row->name) || view_matches_text(glob, row_label(row));
}

bool view_flat(const struct profile_pipeline *pipeline, const struct view_limits *limits,
               struct view *view) {
  struct functions functions;
  *view = (struct view){.lines = calloc(pipeline->row_count, sizeof *view->lines)};
  if (!view->lines || !functions_collect(pipeline, &functions))
    return false;
  bool by_totals = limits->order == VIEW_BY_TOTAL;
  for (size_t i = 0; i < functions.count; i++) {
    const struct function *function = &functions.items[i];
    uint64_t size_ns = by_totals ? function->total_ns : function->self_ns;
    bool is_partial = functions_is_partial(function->partial_ns, function->total_ns);
    if (limits->glob ? function->total_ns && view_matches(limits->glob, function->row)
                     : is_large(pipeline, limits, size_ns))
      view->lines[view->count++] = (struct view_line){.row = function->row,
                                                      .is_partial = is_partial,
                                                      .total_ns = function->total_ns,
                                                      .self_ns = function->self_ns,
                                                      .share_ns = function->self_ns,
                                                      .thread_ns = function->thread_ns,
                                                      .watched_ns = function->watched_ns,
                                                      .running_ns = function->running_ns};
  }
  keep_largest(view, by_totals ? VIEW_BY_TOTAL : VIEW_BY_SELF, limits);
  if (!limits->glob)
    fold_functions(&functions, view);
  functions_free(&functions);
  return true;
}
