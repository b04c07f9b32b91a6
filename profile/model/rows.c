#include "model/rows.h"

#include "model/functions.h"

#include <stdlib.h>
#include <string.h>

static bool copy_text(char **to, const char *from) {
  *to = from ? strdup(from) : NULL;
  return *to || !from;
}

bool rows_copy_identity(struct profile_row *to, const struct profile_row *from) {
  to->line = from->line;
  to->kind = from->kind;
  to->label = from->label;
  bool is_whole = copy_text(&to->name, from->name);
  is_whole &= copy_text(&to->symbol, from->symbol);
  is_whole &= copy_text(&to->signature, from->signature);
  is_whole &= copy_text(&to->file, from->file);
  is_whole &= copy_text(&to->label.text, from->label.text);
  return is_whole;
}

void rows_bill_to(struct profile_row *from, struct profile_row *to) {
  schema_add(row_schema, to, from, RULE_STAYS);
  schema_clear(row_schema, from, RULE_STAYS);
  from->counters.of[COUNTER_CALLS] = 0; // or the row would still be listed for its counts
}

void rows_add_up(struct profile_pipeline *pipeline) {
  struct profile_pipeline derived = *pipeline;
  profile_derive(&derived);
}

// The rows that stay, in a hash table by their new parent and their function.
struct kept_rows {
  struct kept {
    uint64_t key; // 0 for none
    int32_t index;
  } *slots;
  size_t capacity;
};

static struct kept *find_kept(const struct kept_rows *kept, int32_t parent, uint32_t function) {
  uint64_t key = (uint64_t)(parent + 1) << 32 | function;
  size_t slot = ((key * 0x9e3779b97f4a7c15U) >> 24) % kept->capacity;
  while (kept->slots[slot].key && kept->slots[slot].key != key)
    slot = (slot + 1) % kept->capacity;
  kept->slots[slot].key = key;
  return &kept->slots[slot];
}

// `place` gets each old row's new index.
static void fold(struct profile_pipeline *pipeline, row_test *is_folded, const void *context,
                 const uint32_t *functions, const struct kept_rows *kept, int32_t *place) {
  struct profile_row *rows = pipeline->rows;
  int32_t count = 1;
  for (size_t i = 1; i < pipeline->row_count; i++) {
    struct profile_row row = rows[i];
    row.parent = place[row.parent];
    struct kept *same = is_folded(&row, context) ? NULL : find_kept(kept, row.parent, functions[i]);
    if (same && !same->index) {
      place[i] = same->index = count++;
      rows[place[i]] = row;
      continue;
    }
    place[i] = same ? same->index : row.parent;
    schema_add(row_schema, &rows[place[i]], &row, same ? 0 : RULE_STAYS);
    if (same) // the extremes of the two need not be of one process
      rows[place[i]].spread = (struct profile_spread){0};
    profile_free_row(&row);
  }
  pipeline->row_count = (size_t)count;
  rows_add_up(pipeline);
}

bool rows_fold(struct profile_pipeline *pipeline, row_test *is_folded, const void *context) {
  size_t first = 1;
  while (first < pipeline->row_count && !is_folded(&pipeline->rows[first], context))
    first++;
  if (first >= pipeline->row_count)
    return true;
  struct functions functions;
  struct kept_rows kept = {.capacity = (2 * pipeline->row_count) + 1};
  kept.slots = calloc(kept.capacity, sizeof *kept.slots);
  int32_t *place = calloc(pipeline->row_count, sizeof *place);
  bool allocated = kept.slots && place && functions_collect(pipeline, &functions);
  if (allocated) {
    fold(pipeline, is_folded, context, functions.of_row, &kept, place);
    functions_free(&functions);
  }
  free(kept.slots);
  free(place);
  return allocated;
}

static bool copy_table(const struct profile_pipeline *table, struct profile_pipeline *copy) {
  *copy = *table;
  copy->slices = NULL;
  copy->row_count = 0;
  copy->rows = calloc(table->row_count + 1, sizeof *copy->rows);
  bool is_whole = copy_text(&copy->label, table->label) && copy->rows;
  for (size_t i = 0; is_whole && i < table->row_count; i++) {
    copy->rows[copy->row_count++] = table->rows[i];
    is_whole = rows_copy_identity(&copy->rows[i], &table->rows[i]);
  }
  return is_whole;
}

bool rows_copy_profile(const struct profile *profile, struct profile *copy) {
  *copy = *profile;
  size_t count = profile->pipeline_count + profile->thread_table_count;
  copy->pipelines = calloc(count + 1, sizeof *copy->pipelines);
  if (!copy->pipelines) {
    *copy = (struct profile){0};
    return false;
  }
  copy->thread_tables = copy->pipelines + profile->pipeline_count;
  for (size_t i = 0; i < count; i++)
    if (!copy_table(profile_table_at(profile, i), &copy->pipelines[i]))
      return false;
  return true;
}

void rows_free_copy(struct profile *copy) {
  struct profile_pipeline *table;
  for (size_t i = 0; (table = profile_table_at(copy, i)); i++) {
    for (size_t row = 0; row < table->row_count; row++)
      profile_free_row(&table->rows[row]);
    free(table->rows);
    free(table->label);
  }
  free(copy->pipelines);
  *copy = (struct profile){0};
}
