#include "billing/row.h"

#include "base/arena.h"
#include "base/warning.h"
#include "core/thread_group.h"

enum { MOST_ROWS = 1 << 19, MOST_DEPTH = 4 * TREE_MOST_DEPTH };

static uint32_t row_count;

// A function of `wait=` reads no clock, so to the ticks it is work, and so is all that explains it.
static bool is_stratum(const struct row *parent, const struct label *label) {
  return !parent || label->kind == PROF_SITE_PARALLEL ||
         (label->kind == LABEL_THREAD && parent->label->kind != PROF_SITE_SPIN);
}

static struct row *find_or_add(struct row *parent, const struct label *label) {
  struct key key = KEY(parent, label, TAG_ROW);
  struct row *row = registry_find(key);
  if (row || !(row = arena_allocate(sizeof *row)))
    return row;
  row_count++;
  row->parent = parent;
  row->label = label;
  row->stratum = is_stratum(parent, label) ? row : parent->stratum;
  row->depth = parent ? parent->depth + 1 : 0;
  row->index = -1;
  return registry_add(&row->entry, key);
}

struct row *row_root(const struct label *pipeline) {
  return find_or_add(NULL, pipeline);
}

struct row *row_child(struct row *parent, const struct label *label) {
  if ((row_count >= MOST_ROWS || parent->depth >= MOST_DEPTH) && parent->parent &&
      !registry_find(KEY(parent, label, TAG_ROW))) {
    warning_raise(WARNING_TREE_LIMIT, NULL);
    if (parent->label == &label_other_calls)
      return parent;
    label = &label_other_calls;
  }
  struct row *row = find_or_add(parent, label);
  return row ? row : parent;
}

// Copies the calls from `top`, which is not included, down to `token`.
static struct row *graft(struct row *row, const struct node *top, const struct node *token) {
  const struct label *path[(2 * TREE_MOST_DEPTH) + 1];
  size_t count = 0;
  for (; token != top && token->head.depth; token = node_parent(token))
    path[count++] = token->label;
  while (count)
    row = row_child(row, path[--count]);
  return row;
}

static struct row *thread_row(struct row *parent, const struct node *start) {
  const struct thread_group *group = thread_group_of(start);
  return group ? row_child(parent, &group->label) : parent;
}

// A region lies below the deepest function that is still running from when it began: its common
// ancestor with the token. So a region begun by a helper ends up under the helper's caller.
struct row *row_at(struct row *root, struct node *anchor, struct node *token,
                   const struct context *context, bool is_orphan) {
  struct {
    struct node *top, *token;
    const struct context *context;
  } spans[CONTEXT_MOST_DEPTH];
  size_t count = 0;
  for (; context && (!is_orphan || !context_is_handed_over(context));
       context = context->outer, count++) {
    spans[count].top = tree_common_ancestor(token, context->anchor);
    spans[count].token = token;
    spans[count].context = context;
    token = context->region ? spans[count].top : context->origin;
  }
  struct row *row = graft(root, tree_common_ancestor(token, anchor), token);
  while (count--) {
    const struct node *start = spans[count].token->start;
    if (spans[count].context->region) {
      row = row_child(row, spans[count].context->region);
    } else if (spans[count].context->task_kind == TASK_BESIDE) {
      row = thread_row(row, start);
      if (start && start->head.depth > spans[count].top->head.depth)
        spans[count].top = node_parent(start);
    }
    row = graft(row, spans[count].top, spans[count].token);
  }
  return row;
}

struct row *row_of_thread(struct row *parent, const struct node *start, struct node *token,
                          const struct context *context, const struct label *employer) {
  struct row *row = thread_row(parent, start);
  struct node *top = start ? node_parent(start) : &tree_root;
  const struct context *task = employer ? context_handed_over(context) : NULL;
  if (task) {
    struct node *entry = tree_common_ancestor(token, task->anchor);
    row = row_child(graft(row, tree_common_ancestor(entry, top), entry), employer);
    top = entry;
  }
  return row_at(row, top, token, context, true);
}
