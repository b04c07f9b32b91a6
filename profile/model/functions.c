#include "model/functions.h"

#include "model/tree.h"

#include <stdlib.h>
#include <string.h>

static const char *file_of(const struct profile_row *row) {
  return row->file ? row->file : "";
}

static bool same_function(const struct profile_row *a, const struct profile_row *b) {
  return a->kind == b->kind && strcmp(a->symbol, b->symbol) == 0 && strcmp(a->name, b->name) == 0 &&
         strcmp(file_of(a), file_of(b)) == 0;
}

// FNV-1a.
static uint64_t hash_text(uint64_t hash, const char *text) {
  for (; *text; text++)
    hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
  return hash;
}

static uint64_t hash_function(const struct profile_row *row) {
  uint64_t hash = hash_text(0xcbf29ce484222325 + row->kind, row->symbol);
  hash = hash_text(hash_text(hash, row->name), file_of(row));
  return hash ^ (hash >> 32);
}

static bool group_rows(const struct profile_pipeline *pipeline, struct functions *functions) {
  size_t capacity = (2 * pipeline->row_count) + 1;
  uint32_t *slots = calloc(capacity, sizeof *slots); // an index in items, plus one
  if (!slots)
    return false;
  for (size_t i = 0; i < pipeline->row_count; i++) {
    const struct profile_row *row = &pipeline->rows[i];
    size_t slot = hash_function(row) % capacity;
    while (slots[slot] && !same_function(functions->items[slots[slot] - 1].row, row))
      slot = (slot + 1) % capacity;
    if (!slots[slot]) {
      functions->items[functions->count].row = row;
      slots[slot] = (uint32_t)++functions->count;
    }
    functions->of_row[i] = slots[slot] - 1;
    struct function *function = &functions->items[slots[slot] - 1];
    function->samples += row->samples;
    function->self_ns += row->self_ns;
    function->thread_ns += row->self_ns ? row->thread_ns : 0;
    function->watched_ns += row->watched_ns;
    function->running_ns += row->running_ns;
    if (row->is_partial)
      function->partial_ns = overhead_sum(function->partial_ns, row->total_ns);
  }
  free(slots);
  return true;
}

// Walks the tree, counting each function's rows on the path. Only the outermost adds to its total.
static bool add_totals(const struct profile_pipeline *pipeline, struct functions *functions) {
  struct tree_node *nodes = tree_link(pipeline);
  uint32_t *on_path = calloc(pipeline->row_count, sizeof *on_path);
  bool allocated = nodes && on_path;
  int32_t last = TREE_NONE;
  for (int32_t row = 0; allocated && row != TREE_NONE; row = tree_next(pipeline, nodes, row)) {
    for (; last != pipeline->rows[row].parent; last = pipeline->rows[last].parent)
      on_path[functions->of_row[last]]--;
    functions->outermost[row] = on_path[functions->of_row[row]]++ == 0;
    if (functions->outermost[row])
      functions->items[functions->of_row[row]].total_ns += pipeline->rows[row].total_ns;
    last = row;
  }
  free(nodes);
  free(on_path);
  return allocated;
}

bool functions_collect(const struct profile_pipeline *pipeline, struct functions *functions) {
  *functions = (struct functions){.items = calloc(pipeline->row_count, sizeof(struct function)),
                                  .of_row = calloc(pipeline->row_count, sizeof(uint32_t)),
                                  .outermost = calloc(pipeline->row_count, sizeof(bool))};
  if (functions->items && functions->of_row && functions->outermost &&
      group_rows(pipeline, functions) && add_totals(pipeline, functions))
    return true;
  functions_free(functions);
  return false;
}

void functions_free(struct functions *functions) {
  free(functions->items);
  free(functions->of_row);
  free(functions->outermost);
  *functions = (struct functions){0};
}
