#include "features/counters/sum_figures.h"

static struct profile_counters counters_of(const struct sum *total) {
  struct profile_counters counters;
  for (int i = 0; i < COUNTERS; i++)
    counters.of[i] = LOAD(total->counters.of[i]);
  return counters;
}

struct row *sum_figures_row(const struct sum *total, struct row *root) {
  struct profile_counters counters = counters_of(total);
  if (!profile_has_counters(&counters))
    return NULL;
  const struct spot *spot = &total->spot;
  bool is_marked = spot->token->label == spot->nested; // the function is the pipeline
  struct row *row = row_at(root, spot->anchor, is_marked ? node_parent(spot->token) : spot->token,
                           spot->context, false);
  return spot->nested ? row_child(row, spot->nested) : row;
}

void sum_figures_put(struct row *root, struct profile_pipeline *out) {
  bool has_counted = false;
  for (const struct sum *total = sum_totals(root->label); total; total = total->next) {
    const struct row *row = sum_figures_row(total, root);
    if (!row || row->index < 0) // one that began to count just now has no index
      continue;
    struct profile_counters counters = counters_of(total);
    profile_add_counters(&out->rows[row->index].counters, &counters);
    has_counted = true;
  }
  if (!has_counted)
    return;
  // What the root has counted so far are a pipeline's calls of itself.
  out->rows[0].counters.of[COUNTER_CALLS] += out->runs;
  for (size_t i = 1; i < out->row_count; i++)
    out->rows[i].counters.of[COUNTER_CALLS] += out->rows[i].loops;
}
