#include "table/view.h"

#include "model/functions.h"
#include "model/tree.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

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
  int order = strcmp(a->row->name, b->row->name);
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
};

static struct view_line line_of_row(const struct walk *walk, size_t index) {
  const struct profile_row *row = &walk->pipeline->rows[index];
  return (struct view_line){.row = row,
                            .depth = walk->nodes[index].depth,
                            .total_ns = row->total_ns,
                            .self_ns = row->self_ns,
                            .share_ns = row->total_ns,
                            .thread_ns = walk->nodes[index].total_thread_ns};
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

// A fold of one row would take as much room as the row, and say less.
static void add_fold(const struct walk *walk, const struct branch *branch, struct view *view) {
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

bool view_tree(const struct profile_pipeline *pipeline, const struct view_limits *limits,
               struct view *view) {
  struct walk walk = {pipeline, limits, tree_link(pipeline),
                      calloc(pipeline->row_count, sizeof *walk.branches)};
  // A fold stands for at least one row, so there are never more lines than rows.
  *view = (struct view){calloc(pipeline->row_count, sizeof *view->lines), 0};
  bool allocated = walk.nodes && walk.branches && view->lines;
  if (allocated) {
    choose_rows(&walk, view);
    fold_rows(&walk);
    list_rows(&walk, view);
  }
  free(walk.nodes);
  free(walk.branches);
  return allocated;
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

bool view_flat(const struct profile_pipeline *pipeline, const struct view_limits *limits,
               struct view *view) {
  struct functions functions;
  *view = (struct view){calloc(pipeline->row_count, sizeof *view->lines), 0};
  if (!view->lines || !functions_collect(pipeline, &functions))
    return false;
  bool by_totals = limits->order == VIEW_BY_TOTAL;
  for (size_t i = 0; i < functions.count; i++) {
    const struct function *function = &functions.items[i];
    uint64_t size_ns = by_totals ? function->total_ns : function->self_ns;
    if (limits->glob ? function->total_ns && fnmatch(limits->glob, function->row->name, 0) == 0
                     : is_large(pipeline, limits, size_ns))
      view->lines[view->count++] = (struct view_line){.row = function->row,
                                                      .total_ns = function->total_ns,
                                                      .self_ns = function->self_ns,
                                                      .share_ns = function->self_ns,
                                                      .thread_ns = function->thread_ns};
  }
  keep_largest(view, by_totals ? VIEW_BY_TOTAL : VIEW_BY_SELF, limits);
  if (!limits->glob)
    fold_functions(&functions, view);
  functions_free(&functions);
  return true;
}
