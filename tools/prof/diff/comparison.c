#include "diff/comparison.h"

#include "merge/configuration.h"
#include "read/filter.h"
#include "support/catalog.h"
#include "table/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Finds the first row that was filed under a key.
struct row_index {
  struct catalog keys;
  size_t *rows;
};

// The two builds may be in different folders, so only the file's own name counts.
static char *exact_key(size_t parent, const struct profile_row *row) {
  return must_format("%zu %d %s" KEY_BREAK "%s" KEY_BREAK "%s", parent, (int)row->kind, row->name,
                     row->symbol, row->file ? basename(row->file) : "");
}

static char *loose_key(size_t parent, const struct profile_row *row) {
  return must_format("%zu %s", parent, row->name);
}

// Both take over the key.
static void file_row(struct row_index *index, char *key, size_t row) {
  size_t count = catalog_size(&index->keys);
  if (catalog_add(&index->keys, "%s", key) == count)
    index->rows[count] = row;
  free(key);
}

static size_t look_up(const struct row_index *index, char *key) {
  size_t number = catalog_find(&index->keys, "%s", key);
  free(key);
  return number == CATALOG_ABSENT ? number : index->rows[number];
}

struct matching {
  const struct profile_pipeline *old;
  struct row_index exact, loose; // of the old rows
  struct row_index survivors;    // the new rows, whatever their parent
  bool *taken;                   // for each old row
};

// A row matches by identity. Failing that, it matches by name a row whose function is gone: its
// signature changed, it moved to another file, or only one build has source locations.
static size_t find_old_row(const struct matching *matching, size_t old_parent,
                           const struct profile_row *row) {
  size_t old = look_up(&matching->exact, exact_key(old_parent, row));
  if (old == CATALOG_ABSENT) {
    old = look_up(&matching->loose, loose_key(old_parent, row));
    if (old == CATALOG_ABSENT ||
        look_up(&matching->survivors, exact_key(0, &matching->old->rows[old])) != CATALOG_ABSENT)
      return CATALOG_ABSENT;
  }
  return matching->taken[old] ? CATALOG_ABSENT : old;
}

// Returns the old row for each new one, and marks those in `taken`.
static size_t *match_rows(const struct profile_pipeline *old, const struct profile_pipeline *new,
                          bool *taken) {
  struct matching matching = {old,
                              {.rows = must_allocate(old->row_count, sizeof(size_t))},
                              {.rows = must_allocate(old->row_count, sizeof(size_t))},
                              {.rows = must_allocate(new->row_count, sizeof(size_t))},
                              taken};
  for (size_t i = 1; i < old->row_count; i++) {
    file_row(&matching.exact, exact_key((size_t)old->rows[i].parent, &old->rows[i]), i);
    file_row(&matching.loose, loose_key((size_t)old->rows[i].parent, &old->rows[i]), i);
  }
  for (size_t i = 1; i < new->row_count; i++)
    file_row(&matching.survivors, exact_key(0, &new->rows[i]), i);
  size_t *matches = must_allocate(new->row_count, sizeof *matches);
  taken[0] = true;
  for (size_t i = 1; i < new->row_count; i++) {
    matches[i] = find_old_row(&matching, matches[new->rows[i].parent], &new->rows[i]);
    if (matches[i] != CATALOG_ABSENT)
      taken[matches[i]] = true;
  }
  struct row_index *indexes[] = {&matching.exact, &matching.loose, &matching.survivors};
  for (size_t i = 0; i < sizeof indexes / sizeof *indexes; i++) {
    catalog_free(&indexes[i]->keys);
    free(indexes[i]->rows);
  }
  return matches;
}

static const char *caller_of(const struct profile_pipeline *pipeline, size_t row) {
  return pipeline->rows[row].parent < 0 ? NULL : pipeline->rows[pipeline->rows[row].parent].name;
}

static void add_row(struct pipeline_change *pipeline, const struct estimate runs[2],
                    const struct profile_row *old, const struct profile_row *new,
                    const char *caller) {
  static const struct profile_row nothing;
  const struct profile_row *before = old ? old : &nothing;
  const struct profile_row *after = new ? new : &nothing;
  if (!before->total_ns && !after->total_ns)
    return;
  pipeline->rows[pipeline->row_count++] = (struct row_change){
      .old = old,
      .new = new,
      .name = new ? new->name : before->name,
      .caller = caller,
      .self = noise_compare(noise_of_part(pipeline->old, runs[0], before->self_ns),
                            noise_of_part(pipeline->new, runs[1], after->self_ns)),
      .total = noise_compare(noise_of_part(pipeline->old, runs[0], before->total_ns),
                             noise_of_part(pipeline->new, runs[1], after->total_ns))};
}

static double growth_ns(const struct row_change *row) {
  return row->self.new_ns - row->self.old_ns;
}

static int by_size_of_change(const void *left, const void *right) {
  const struct row_change *a = left;
  const struct row_change *b = right;
  if (fabs(growth_ns(a)) != fabs(growth_ns(b)))
    return fabs(growth_ns(a)) > fabs(growth_ns(b)) ? -1 : 1;
  if (a->self.new_ns != b->self.new_ns)
    return a->self.new_ns > b->self.new_ns ? -1 : 1;
  return strcmp(a->name, b->name);
}

static struct pipeline_change compare(const struct profile_pipeline *old,
                                      const struct profile_pipeline *new) {
  const struct estimate runs[2] = {noise_of_run(old), noise_of_run(new)};
  const struct profile_pipeline *named = new ? new : old;
  struct pipeline_change change = {old, new, named->name, named->process,
                                   .run = noise_compare(runs[0], runs[1])};
  if (!old || !new || !old->samples || !new->samples)
    return change;
  change.rows = must_allocate(old->row_count + new->row_count, sizeof *change.rows);
  bool *taken = must_allocate(old->row_count, sizeof *taken);
  size_t *matches = match_rows(old, new, taken);
  for (size_t i = 0; i < new->row_count; i++)
    add_row(&change, runs, matches[i] == CATALOG_ABSENT ? NULL : &old->rows[matches[i]],
            &new->rows[i], caller_of(new, i));
  for (size_t i = 0; i < old->row_count; i++)
    if (!taken[i])
      add_row(&change, runs, &old->rows[i], NULL, caller_of(old, i));
  qsort(change.rows, change.row_count, sizeof *change.rows, by_size_of_change);
  free(matches);
  free(taken);
  return change;
}

static bool is_compared(const char *glob, const struct profile_pipeline *pipeline) {
  return pipeline->runs && filter_matches_pipeline(glob, pipeline);
}

struct comparison comparison_make(const struct profile *old, const struct profile *new,
                                  const char *glob) {
  struct comparison comparison = {
      old, new,
      must_allocate(old->pipeline_count + new->pipeline_count, sizeof *comparison.pipelines), 0,
      configuration_differences(old, new)};
  struct catalog catalog = {0};
  free(catalog_add_pipelines(&catalog, old)); // they are numbered as they are indexed
  size_t *numbers = catalog_add_pipelines(&catalog, new);
  bool *taken = must_allocate(old->pipeline_count, sizeof *taken);
  const struct profile_pipeline **order = must(table_order(new));
  for (size_t i = 0; i < new->pipeline_count; i++) {
    if (!is_compared(glob, order[i]))
      continue;
    size_t number = numbers[order[i] - new->pipelines];
    bool in_both = number < old->pipeline_count && old->pipelines[number].runs;
    if (in_both)
      taken[number] = true;
    comparison.pipelines[comparison.pipeline_count++] =
        compare(in_both ? &old->pipelines[number] : NULL, order[i]);
  }
  for (size_t i = 0; i < old->pipeline_count; i++)
    if (!taken[i] && is_compared(glob, &old->pipelines[i]))
      comparison.pipelines[comparison.pipeline_count++] = compare(&old->pipelines[i], NULL);
  free(order);
  free(taken);
  free(numbers);
  catalog_free(&catalog);
  return comparison;
}

void comparison_free(struct comparison *comparison) {
  for (size_t i = 0; i < comparison->pipeline_count; i++)
    free(comparison->pipelines[i].rows);
  free(comparison->pipelines);
  json_decref(comparison->differences);
  *comparison = (struct comparison){0};
}

const struct row_change *comparison_culprit(const struct pipeline_change *pipeline) {
  for (size_t i = 0; i < pipeline->row_count; i++)
    if (growth_ns(&pipeline->rows[i]) > 0)
      return &pipeline->rows[i];
  return NULL;
}
