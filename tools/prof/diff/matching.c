#include "diff/matching.h"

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

size_t *matching_find(const struct profile_pipeline *old, const struct profile_pipeline *new,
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
