#include "views/callers.h"

#include "model/functions.h"
#include "model/tree.h"
#include "support/catalog.h"

#include <stdlib.h>

// A line, and which of the listed functions it belongs to.
struct entry {
  size_t listed;
  struct view_line line;
  uint64_t partial_ns, own_thread_ns; // as in a function
};

static int by_function_then_time(const void *left, const void *right) {
  const struct entry *a = left;
  const struct entry *b = right;
  if (a->listed != b->listed)
    return a->listed < b->listed ? -1 : 1;
  if (a->line.depth != b->line.depth)
    return a->line.depth < b->line.depth ? -1 : 1;
  if (a->line.total_ns != b->line.total_ns)
    return a->line.total_ns > b->line.total_ns ? -1 : 1;
  return (a->line.row > b->line.row) - (a->line.row < b->line.row);
}

struct entries {
  struct entry *items;
  struct catalog keys;
};

// `caller` is null for the function's own line.
static struct entry *find_entry(struct entries *entries, size_t listed,
                                const struct function *function, const struct function *caller) {
  size_t count = catalog_size(&entries->keys);
  size_t index = catalog_add(&entries->keys, "%zu %p", listed, (const void *)caller);
  if (index == count) {
    entries->items = must_extend(entries->items, count, sizeof *entries->items);
    entries->items[index] =
        (struct entry){.listed = listed,
                       .line = {.row = (caller ? caller : function)->row, .depth = caller != NULL}};
  }
  return &entries->items[index];
}

static void add_time(struct entry *entry, const struct profile_row *row,
                     const struct tree_node *node, bool outermost) {
  struct view_line *line = &entry->line;
  entry->partial_ns = overhead_sum(entry->partial_ns, row->is_partial ? row->total_ns : 0);
  entry->own_thread_ns += row->self_ns ? row->thread_ns : 0;
  line->self_ns += row->self_ns;
  line->watched_ns += row->watched_ns;
  line->running_ns += row->running_ns;
  if (!outermost)
    return;
  line->share_ns = line->total_ns += row->total_ns;
  line->thread_ns += node->total_thread_ns;
}

// `listed` has each function's position in the flat list, plus one; 0 if it is not there.
static struct entries collect(const struct profile_pipeline *pipeline,
                              const struct functions *functions, const size_t *listed) {
  struct entries entries = {0};
  struct tree_node *nodes = must(tree_link(pipeline));
  for (size_t i = 0; i < pipeline->row_count; i++) {
    const struct profile_row *row = &pipeline->rows[i];
    const struct function *function = &functions->items[functions->of_row[i]];
    size_t position = listed[functions->of_row[i]];
    if (!position || !row->total_ns)
      continue;
    add_time(find_entry(&entries, position, function, NULL), row, &nodes[i],
             functions->outermost[i]);
    if (row->parent == TREE_NONE)
      continue;
    const struct function *caller = &functions->items[functions->of_row[row->parent]];
    add_time(find_entry(&entries, position, function, caller), row, &nodes[i],
             functions->outermost[i]);
  }
  free(nodes);
  return entries;
}

static struct view_line line_of(const struct entry *entry) {
  struct view_line line = entry->line;
  line.is_partial = functions_is_partial(entry->partial_ns, line.total_ns);
  if (line.is_partial) {
    line.share_ns = line.self_ns;
    line.thread_ns = entry->own_thread_ns;
  }
  return line;
}

// Each function keeps its first caller. Other small ones fold into a line.
static void add_line(struct view *view, struct view_line line, double least_ns) {
  struct view_line *last = view->count ? &view->lines[view->count - 1] : NULL;
  if (!line.depth || !last || !last->depth || (double)line.total_ns >= least_ns) {
    view->lines[view->count++] = line;
    return;
  }
  if (last->row) {
    last = &view->lines[view->count++];
    last->depth = 1;
  }
  last->folded++;
  last->self_ns += line.self_ns;
  last->total_ns += line.total_ns;
  last->is_partial |= line.is_partial;
  last->share_ns = last->is_partial ? last->self_ns : last->total_ns;
  last->thread_ns = last->is_partial ? 0 : last->thread_ns + line.thread_ns;
}

bool callers_view(const struct profile_pipeline *pipeline, const struct view_limits *limits,
                  struct view *view) {
  struct functions functions;
  if (!view_flat(pipeline, limits, view) || !functions_collect(pipeline, &functions))
    return false;
  size_t *listed = must_allocate(functions.count, sizeof *listed);
  for (size_t i = 0; i < view->count && view->lines[i].row; i++)
    listed[functions.of_row[view->lines[i].row - pipeline->rows]] = i + 1;
  free(view->lines);

  struct entries entries = collect(pipeline, &functions, listed);
  size_t count = catalog_size(&entries.keys);
  *view = (struct view){.lines = must_allocate(count, sizeof *view->lines)};
  if (entries.items) {
    qsort(entries.items, count, sizeof *entries.items, by_function_then_time);
    double least_ns = limits->glob ? 0 : limits->min_share * (double)pipeline->wall_ns;
    for (size_t i = 0; i < count; i++)
      add_line(view, line_of(&entries.items[i]), least_ns);
  }
  free(entries.items);
  catalog_free(&entries.keys);
  free(listed);
  functions_free(&functions);
  return true;
}
