#include "billing/count_figures.h"

#include "core/thread_group.h"

enum { MOST_KINDS = 16 };

static bool is_empty(const struct count *count) {
  const struct count_kind *kind = count->subject.kind;
  if (kind->is_empty)
    return kind->is_empty(count);
  for (size_t i = 0; i < kind->value_bytes / sizeof *count->values; i++)
    if (LOAD(count->values[i]))
      return false;
  return true;
}

static bool is_thread_table(const struct row *root) {
  return root->label->kind == LABEL_THREAD;
}

// The process's set has the counts of all threads. A token says which function its thread began in.
static bool is_of_table(const struct subject *subject, const struct row *root) {
  if (!is_thread_table(root))
    return true;
  if (!subject->kind->is_in_thread_tables || !subject->token || !subject->token->start ||
      (subject->thread && LOAD(subject->thread->is_main)))
    return false;
  const struct thread_group *group = thread_group_of(subject->token->start);
  return group && &group->label == root->label;
}

struct row *count_figures_row(const struct count *count, struct row *root) {
  const struct subject *subject = &count->subject;
  struct node *token = subject->token;
  if (!token || !is_of_table(subject, root) || is_empty(count))
    return NULL;
  struct node *anchor = subject->anchor ? subject->anchor : &tree_root;
  if (is_thread_table(root) && token->has_own_start)
    anchor = node_parent(token->start);
  bool is_marked = token->label == subject->nested; // the function is the pipeline
  struct row *row = row_at(root, anchor, is_marked ? node_parent(token) : token, subject->context,
                           is_thread_table(root));
  return subject->nested ? row_child(row, subject->nested) : row;
}

// A row that began to count just now has no index.
bool count_figures_put(const struct count_set *set, struct row *root,
                       struct profile_pipeline *out) {
  const struct count_kind *kinds[MOST_KINDS + 1] = {0};
  for (const struct count *count = ACQUIRE(set->counts); count; count = count->next) {
    if (!is_of_table(&count->subject, root) || is_empty(count))
      continue;
    const struct count_kind *kind = count->subject.kind;
    const struct row *row = count_figures_row(count, root);
    if (!kind->put(count, row && row->index >= 0 ? &out->rows[row->index] : NULL, out))
      return false;
    size_t i = 0;
    while (i < MOST_KINDS - 1 && kinds[i] && kinds[i] != kind)
      i++;
    kinds[i] = kind;
  }
  for (size_t i = 0; kinds[i]; i++)
    if (kinds[i]->finish)
      kinds[i]->finish(out);
  return true;
}
