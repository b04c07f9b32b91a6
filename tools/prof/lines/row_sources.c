#include "lines/row_sources.h"

#include "lines/debug_info.h"
#include "lines/symbols.h"
#include "short_symbol.h"
#include "support/catalog.h"

#include <stdlib.h>
#include <string.h>

struct wanted {
  struct source_position position;
  const struct symbol *symbol; // in the current module
  bool is_ambiguous;           // several functions have such rows
  bool is_settled;
};

struct filling {
  struct catalog symbols;
  struct wanted *wanted;
  json_t *pool;
};

// A wait is a line in libc, which would help nobody.
static bool lacks_source(const struct profile_row *row) {
  return (row->kind == ROW_FUNCTION || row->kind == ROW_PIPELINE || row->kind == ROW_LIBRARY) &&
         !row->line && row->symbol[0] != '(';
}

static size_t find_symbol(const struct catalog *symbols, const char *name) {
  char buffer[MOST_SYMBOL_BYTES + 1];
  name = row_symbol(name, buffer);
  return catalog_find(symbols, "%.*s", (int)strcspn(name, "@"), name);
}

static struct code_points match_symbols(struct filling *filling, const struct symbols *symbols) {
  struct code_points points = {0};
  for (const struct symbol *symbol = symbols->list;
       symbol && symbol < symbols->list + symbols->count; symbol++) {
    size_t index = find_symbol(&filling->symbols, symbol->name);
    struct wanted *wanted = index == CATALOG_ABSENT ? NULL : &filling->wanted[index];
    if (!wanted || wanted->is_settled)
      continue;
    wanted->is_ambiguous |= wanted->symbol && wanted->symbol->address != symbol->address;
    wanted->symbol = symbol;
    code_points_add(&points, symbol->address);
  }
  code_points_sort(&points);
  return points;
}

// As for the loader, the first module that defines a symbol has it.
static void search_module(struct filling *filling, const struct address_module *module) {
  struct binary binary = binary_open(module, NULL);
  struct symbols symbols = symbols_read(&binary);
  struct code_points points = match_symbols(filling, &symbols);
  if (points.count && binary_dwarf(&binary))
    free(debug_info_resolve(binary_dwarf(&binary), &points, filling->pool));
  for (size_t i = 0; points.count && i < catalog_size(&filling->symbols); i++) {
    struct wanted *wanted = &filling->wanted[i];
    if (!wanted->symbol)
      continue;
    const struct code_point *point =
        &points.list[code_points_from(&points, wanted->symbol->address)];
    if (point->depth && !wanted->is_ambiguous)
      wanted->position = point->frames[0].definition;
    wanted->symbol = NULL;
    wanted->is_settled = true;
  }
  code_points_free(&points);
  free(symbols.list);
  binary_close(&binary);
}

// A row that names its file keeps it, and takes a line only from a file of that name.
static void fill_row(const struct filling *filling, struct profile_row *row) {
  struct source_position position =
      filling->wanted[catalog_find(&filling->symbols, "%s", row->symbol)].position;
  json_t *is_text = json_string(position.file);
  if (is_text && !row->file)
    row->file = must_copy(position.file);
  if (is_text && strcmp(basename(row->file), basename(position.file)) == 0)
    row->line = position.line;
  json_decref(is_text);
}

void row_sources_fill(struct profile *profile) {
  if (!profile->addresses)
    return;
  struct filling filling = {.pool = must(json_object())};
  struct profile_row **rows = NULL;
  size_t count = 0;
  struct profile_pipeline *table = NULL;
  for (size_t i = 0; (table = profile_table_at(profile, i)); i++) {
    for (struct profile_row *row = table->rows; row < table->rows + table->row_count; row++) {
      if (!lacks_source(row))
        continue;
      catalog_add(&filling.symbols, "%s", row->symbol);
      rows = must_extend(rows, count, sizeof *rows);
      rows[count++] = row;
    }
  }
  filling.wanted = must_allocate(catalog_size(&filling.symbols), sizeof *filling.wanted);
  for (size_t i = 0; count && i < profile->addresses->module_count; i++)
    search_module(&filling, &profile->addresses->modules[i]);
  for (size_t i = 0; i < count; i++)
    fill_row(&filling, rows[i]);
  free(rows);
  free(filling.wanted);
  catalog_free(&filling.symbols);
  json_decref(filling.pool);
}
