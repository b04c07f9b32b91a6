#include "support/catalog.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

__attribute__((format(printf, 1, 0))) static char *make_key(const char *format, va_list parts) {
  char *key = NULL;
  return must(vasprintf(&key, format, parts) < 0 ? NULL : key);
}

static size_t find(const struct catalog *catalog, const char *key) {
  const json_t *number = json_object_get(catalog->numbers, key);
  return number ? (size_t)json_integer_value(number) : CATALOG_ABSENT;
}

size_t catalog_add(struct catalog *catalog, const char *format, ...) {
  va_list parts;
  va_start(parts, format);
  char *key = make_key(format, parts);
  va_end(parts);
  if (!catalog->numbers)
    catalog->numbers = json_object();
  size_t number = find(catalog, key);
  if (number == CATALOG_ABSENT) {
    number = catalog_size(catalog);
    if (json_object_set_new_nocheck(catalog->numbers, key, json_integer((json_int_t)number)) != 0)
      fail("out of memory");
  }
  free(key);
  return number;
}

size_t catalog_find(const struct catalog *catalog, const char *format, ...) {
  va_list parts;
  va_start(parts, format);
  char *key = make_key(format, parts);
  va_end(parts);
  size_t number = find(catalog, key);
  free(key);
  return number;
}

size_t catalog_add_row(struct catalog *catalog, int64_t scope, const struct profile_row *row) {
  return catalog_add(catalog, "%" PRId64 " %d %s" KEY_BREAK "%s" KEY_BREAK "%s", scope,
                     (int)row->kind, row->symbol, row->name, row->file ? row->file : "");
}

size_t *catalog_add_pipelines(struct catalog *catalog, const struct profile *profile) {
  struct catalog names = {0};
  size_t *uses = must_allocate(profile->pipeline_count, sizeof *uses); // of each name
  size_t *numbers = must_allocate(profile->pipeline_count, sizeof *numbers);
  for (size_t i = 0; i < profile->pipeline_count; i++) {
    const char *name = profile->pipelines[i].process ? KEY_BREAK : profile->pipelines[i].name;
    numbers[i] = catalog_add(catalog, "%zu %s", uses[catalog_add(&names, "%s", name)]++, name);
  }
  catalog_free(&names);
  free(uses);
  return numbers;
}

// Static functions may share a symbol, and the order of their tables changes from run to run.
size_t *catalog_add_threads(struct catalog *catalog, const struct profile *profile) {
  size_t count = profile->thread_table_count;
  struct catalog symbols = {0};
  struct catalog keys = {0};
  size_t *tables = must_allocate(count, sizeof *tables); // with each symbol
  size_t *uses = must_allocate(count, sizeof *uses);     // of each key
  size_t *numbers = must_allocate(count, sizeof *numbers);
  for (size_t i = 0; i < count; i++)
    tables[catalog_add(&symbols, "%s", profile->thread_tables[i].rows[0].symbol)]++;
  for (size_t i = 0; i < count; i++) {
    const struct profile_row *root = &profile->thread_tables[i].rows[0];
    bool is_shared = tables[catalog_find(&symbols, "%s", root->symbol)] > 1;
    char *key = must_format("%s" KEY_BREAK "%s", root->symbol,
                            is_shared && root->file ? basename(root->file) : "");
    numbers[i] = catalog_add(catalog, "%zu %s", uses[catalog_add(&keys, "%s", key)]++, key);
    free(key);
  }
  catalog_free(&symbols);
  catalog_free(&keys);
  free(tables);
  free(uses);
  return numbers;
}

size_t catalog_size(const struct catalog *catalog) {
  return json_object_size(catalog->numbers);
}

void catalog_free(struct catalog *catalog) {
  json_decref(catalog->numbers);
  catalog->numbers = NULL;
}
