#include "read/filter.h"

#include "model/slices.h"
#include "support/catalog.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

// A name may hold a glob's special characters, as "operator[]" does, so it also matches itself.
static bool matches(const char *glob, const char *name) {
  return strcmp(glob, name) == 0 || fnmatch(glob, name, 0) == 0;
}

bool filter_matches_pipeline(const char *glob, const struct profile_pipeline *pipeline) {
  return !glob || matches(glob, pipeline->name) ||
         (pipeline->process && strcmp(glob, "process") == 0);
}

static bool matches_row(const char *glob, const struct profile_row *row) {
  const size_t prefix = strlen("file:");
  if (strncmp(glob, "file:", prefix) != 0 || glob[prefix] == ':')
    return matches(glob, row->name);
  return row->file &&
         (matches(glob + prefix, row->file) || matches(glob + prefix, basename(row->file)));
}

static void move_self_time(struct profile_row *from, struct profile_row *to) {
  to->samples += from->samples;
  to->self_ns += from->self_ns;
  to->thread_ns += from->thread_ns;
  from->samples = from->self_ns = from->thread_ns = 0;
  profile_add_heap(&to->heap, from->heap);
  from->heap = (struct profile_heap){0};
  from->counters.of[COUNTER_CALLS] = 0; // they were not calls of `to`
  profile_add_counters(&to->counters, &from->counters);
  from->counters = (struct profile_counters){0};
}

// The time of rows that are neither matched nor under a match goes to one new row.
static bool focus(const char *glob, struct profile_pipeline *pipeline) {
  struct profile_row rest = {.kind = ROW_REGION};
  bool *inside = must_allocate(pipeline->row_count, sizeof *inside);
  bool matched = false;
  for (size_t i = 0; i < pipeline->row_count; i++) {
    struct profile_row *row = &pipeline->rows[i];
    inside[i] = (i && inside[row->parent]) || matches_row(glob, row);
    matched |= inside[i];
    if (!inside[i])
      move_self_time(row, &rest);
  }
  free(inside);
  rest.name = must_copy("(outside the focus)");
  rest.symbol = must_copy(rest.name);
  pipeline->rows = must(reallocarray(pipeline->rows, pipeline->row_count + 1, sizeof rest));
  pipeline->rows[pipeline->row_count++] = rest;
  return matched;
}

// A hidden row's children move up to its parent, and join the same functions there.
static void hide(const char *glob, struct profile_pipeline *pipeline) {
  struct profile_row *rows = pipeline->rows;
  size_t *place = must_allocate(pipeline->row_count, sizeof *place);
  struct catalog kept = {0};
  catalog_add_row(&kept, -1, &rows[0]);
  for (size_t i = 1; i < pipeline->row_count; i++) {
    struct profile_row row = rows[i];
    row.parent = (int32_t)place[row.parent];
    size_t next = catalog_size(&kept);
    place[i] =
        matches_row(glob, &row) ? (size_t)row.parent : catalog_add_row(&kept, row.parent, &row);
    if (place[i] == next) {
      rows[next] = row;
      continue;
    }
    if (place[i] != (size_t)row.parent) {
      rows[place[i]].counters.of[COUNTER_CALLS] += row.counters.of[COUNTER_CALLS];
      rows[place[i]].loops += row.loops;
      rows[place[i]].team_threads += row.team_threads;
      rows[place[i]].tasks += row.tasks;
    }
    move_self_time(&row, &rows[place[i]]);
    free(row.name);
    free(row.symbol);
    free(row.file);
  }
  pipeline->row_count = catalog_size(&kept);
  catalog_free(&kept);
  free(place);
}

// A row's spread across processes cannot be told once its total has changed.
static void settle_totals(struct profile_pipeline *pipeline) {
  struct profile_pipeline derived = *pipeline;
  profile_derive(&derived);
  for (size_t i = 0; i < pipeline->row_count; i++)
    pipeline->rows[i].spread = (struct profile_spread){0};
}

static void narrow_slices(const struct filter *filter, const struct profile_slices *slices) {
  struct profile_pipeline *slice;
  for (size_t i = 0; (filter->focus || filter->hide) && (slice = slices_at(slices, i)); i++) {
    if (filter->focus)
      focus(filter->focus, slice);
    if (filter->hide)
      hide(filter->hide, slice);
    settle_totals(slice);
  }
}

void filter_apply(const struct filter *filter, struct profile *profile) {
  size_t kept = 0;
  bool named = false;
  for (size_t i = 0; i < profile->pipeline_count; i++) {
    struct profile_pipeline pipeline = profile->pipelines[i];
    bool keep = filter_matches_pipeline(filter->pipeline, &pipeline);
    named |= keep;
    if (!keep || (filter->focus && !focus(filter->focus, &pipeline))) {
      profile_free_pipeline(&pipeline);
      continue;
    }
    if (filter->hide)
      hide(filter->hide, &pipeline);
    if (filter->focus || filter->hide)
      settle_totals(&pipeline);
    narrow_slices(filter, pipeline.slices);
    profile->pipelines[kept++] = pipeline;
  }
  profile->pipeline_count = kept;
  if (filter->pipeline && !named)
    fail("no pipeline matches '%s'", filter->pipeline);
  if (filter->focus && !kept)
    fail("no row matches '%s'", filter->focus);
}
