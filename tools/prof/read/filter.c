#include "read/filter.h"

#include "advice/advice.h"
#include "model/labels.h"
#include "model/plumbing.h"
#include "model/rows.h"
#include "model/slices.h"
#include "model/threads.h"
#include "support/failure.h"
#include "table/view.h"

#include <stdlib.h>
#include <string.h>

bool filter_matches_pipeline(const char *glob, const struct profile_pipeline *pipeline) {
  if (!glob || view_matches_text(glob, pipeline->name) ||
      view_matches_text(glob, pipeline_label(pipeline)))
    return true;
  if (!pipeline->thread_count)
    return pipeline->process && strcmp(glob, "process") == 0;
  char *title = must_format("thread %s", pipeline_label(pipeline));
  bool matches = view_matches_text(glob, title);
  free(title);
  return matches;
}

static bool matches_row(const struct profile_row *row, const char *glob) {
  const size_t prefix = strlen("file:");
  if (!glob || strncmp(glob, "file:", prefix) != 0 || glob[prefix] == ':')
    return glob && view_matches(glob, row);
  return row->file && (view_matches_text(glob + prefix, row->file) ||
                       view_matches_text(glob + prefix, basename(row->file)));
}

// The time of rows that are neither matched nor under a match goes to one new row. Work beside the
// owner has no wall time to account for, so outside the focus it is dropped.
static bool focus(const char *glob, struct profile_pipeline *pipeline) {
  struct profile_row rest = {.kind = ROW_REGION};
  bool *inside = must_allocate(pipeline->row_count, sizeof *inside);
  bool matched = false;
  for (size_t i = 0; i < pipeline->row_count; i++) {
    struct profile_row *row = &pipeline->rows[i];
    inside[i] = (i && inside[row->parent]) || matches_row(row, glob);
    matched |= inside[i];
    if (inside[i])
      continue;
    if (row_is_beside(row))
      row->samples = row->thread_ns = row->watched_ns = row->running_ns = 0;
    rows_bill_to(row, &rest);
  }
  free(inside);
  rest.name = must_copy("(outside the focus)");
  rest.symbol = must_copy(rest.name);
  pipeline->rows = must(reallocarray(pipeline->rows, pipeline->row_count + 1, sizeof rest));
  pipeline->rows[pipeline->row_count++] = rest;
  rows_add_up(pipeline);
  return matched;
}

struct narrowing {
  const char *pipeline, *focus, *hide, *kept;
};

static bool is_folded(const struct profile_row *row, const void *context) {
  const struct narrowing *filter = context;
  return matches_row(row, filter->hide) ||
         (plumbing_is_row(row, NULL) && !matches_row(row, filter->kept) &&
          !matches_row(row, filter->focus));
}

// Returns whether any row is in the focus.
static bool narrow(const struct narrowing *filter, struct profile_pipeline *pipeline) {
  bool matched = !filter->focus || focus(filter->focus, pipeline);
  if (!rows_fold(pipeline, is_folded, filter))
    fail("out of memory");
  // A row's spread across processes cannot be told once its total has changed.
  for (size_t i = 0; (filter->focus || filter->hide) && i < pipeline->row_count; i++)
    pipeline->rows[i].spread = (struct profile_spread){0};
  return matched;
}

// Returns whether any of them matched by name.
static bool narrow_tables(const struct narrowing *filter, struct profile_pipeline *tables,
                          size_t *count) {
  size_t kept = 0;
  bool named = false;
  for (size_t i = 0; i < *count; i++) {
    struct profile_pipeline table = tables[i];
    bool keep = filter_matches_pipeline(filter->pipeline, &table);
    named |= keep;
    if (!keep || !narrow(filter, &table)) {
      profile_free_pipeline(&table);
      continue;
    }
    struct profile_pipeline *slice;
    for (size_t next = 0; (slice = slices_at(table.slices, next)); next++)
      narrow(filter, slice);
    tables[kept++] = table;
  }
  *count = kept;
  return named;
}

void filter_apply_keeping(const struct filter *filter, const char *kept, struct profile *profile) {
  struct narrowing narrowing = {filter->pipeline, filter->focus, filter->hide, kept};
  if (!labels_fill(profile) || !advice_fill(profile))
    fail("out of memory");
  bool named = narrow_tables(&narrowing, profile->pipelines, &profile->pipeline_count);
  named |= narrow_tables(&narrowing, profile->thread_tables, &profile->thread_table_count);
  if (filter->pipeline && !named)
    fail("no pipeline matches '%s'", filter->pipeline);
  if (filter->focus && !profile_table_at(profile, 0))
    fail("no row matches '%s'", filter->focus);
}

void filter_apply(const struct filter *filter, struct profile *profile) {
  filter_apply_keeping(filter, NULL, profile);
}
