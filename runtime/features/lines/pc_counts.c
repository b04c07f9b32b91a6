#include "features/lines/pc_counts.h"

#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/warning.h"
#include "core/run_stats.h"
#include "sampler/pool.h"

enum { FIRST_CAPACITY = 4 };

// A hash table, in which an empty cell has no samples.
struct pc_table {
  struct entry entry;
  struct pc_table *next;
  const struct pipeline *pipeline; // null for a job's
  struct address_count *cells;
  uint32_t capacity, count;
  struct address_count unplaced;
};

uint32_t pc_counts_most_cells = 1 << 20;

static struct pc_table *finished;
static uint32_t all_cells;

// Neither job records nor pipelines are ever freed, so an address names its counts for good.
static struct pc_table *find_table(const void *owner) {
  return registry_find(KEY(owner, 0, &finished));
}

static struct pc_table *table_of(const void *owner, const struct pipeline *pipeline) {
  struct pc_table *table = find_table(owner);
  if (table || !(table = arena_allocate(sizeof *table)))
    return table;
  *table = (struct pc_table){.next = finished, .pipeline = pipeline, .unplaced.module = NO_MODULE};
  finished = table;
  return registry_add(&table->entry, KEY(owner, 0, &finished));
}

static struct address_count *probe(const struct pc_table *table,
                                   const struct address_count *count) {
  uint64_t key = count->address + ((uint64_t)count->module << 32);
  for (uint32_t at = (uint32_t)((key * 0x9e3779b97f4a7c15U) >> 32);; at++) {
    struct address_count *cell = &table->cells[at & (table->capacity - 1)];
    if (!cell->samples || (cell->address == count->address && cell->module == count->module))
      return cell;
  }
}

static void free_cells(const struct pc_table *table) {
  pool_free(table->cells, table->capacity * sizeof *table->cells);
  all_cells -= table->capacity;
}

static bool grow(struct pc_table *table) {
  struct pc_table old = *table;
  uint32_t capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
  struct address_count *cells = all_cells - old.capacity + capacity <= pc_counts_most_cells
                                    ? pool_allocate(capacity * sizeof *cells)
                                    : NULL;
  if (!cells) {
    warning_raise(WARNING_LINES_LIMIT, NULL);
    return false;
  }
  table->cells = cells;
  table->capacity = capacity;
  all_cells += capacity;
  for (uint32_t i = 0; i < old.capacity; i++)
    if (old.cells[i].samples)
      *probe(table, &old.cells[i]) = old.cells[i];
  free_cells(&old);
  return true;
}

static struct address_count *cell_of(struct pc_table *table, const struct address_count *count) {
  if (count->module == NO_MODULE)
    return &table->unplaced;
  struct address_count *cell = table->capacity ? probe(table, count) : NULL;
  if (cell && cell->samples)
    return cell;
  if (4 * (table->count + 1) > 3 * table->capacity && !grow(table))
    return &table->unplaced;
  cell = probe(table, count);
  *cell = (struct address_count){.module = count->module, .address = count->address};
  table->count++;
  return cell;
}

static void add(struct pc_table *table, const struct address_count *count) {
  if (!table || !count->samples)
    return;
  struct address_count *cell = cell_of(table, count);
  cell->samples += count->samples;
  cell->ns += count->ns;
}

static void clear(struct pc_table *table) {
  free_cells(table);
  table->cells = NULL;
  table->capacity = table->count = 0;
  table->unplaced.samples = table->unplaced.ns = 0;
}

void pc_counts_add(const struct job *invocation, struct pc_place place, uint64_t ns) {
  add(invocation ? table_of(invocation, NULL) : table_of(&pipeline_process, &pipeline_process),
      &(struct address_count){place.module, place.address, 1, ns});
}

static bool is_empty(const struct pc_table *table) {
  return !table->count && !table->unplaced.samples;
}

void pc_counts_fold(const struct job *invocation, bool is_run) {
  struct pc_table *table = find_table(invocation);
  if (!table || is_empty(table))
    return;
  struct pc_table *sum = is_run ? table_of(invocation->pipeline, invocation->pipeline) : NULL;
  for (uint32_t i = 0; i < table->capacity; i++)
    add(sum, &table->cells[i]);
  add(sum, &table->unplaced);
  clear(table);
}

void pc_counts_reset(void) {
  for (struct pc_table *table = finished; table; table = table->next)
    clear(table);
}

static bool take(const struct pc_table *table, struct address_pipeline *out) {
  const struct label *label = table->pipeline->label;
  *out = (struct address_pipeline){.name = strdup(label->name),
                                   .symbol = strdup(label->symbol),
                                   .file = strdup(label->file ? label->file : ""),
                                   .process = table->pipeline == &pipeline_process,
                                   .counts = calloc(table->count + 1, sizeof *out->counts)};
  if (!out->name || !out->symbol || !out->file || !out->counts)
    return false;
  for (uint32_t i = 0; i < table->capacity; i++)
    if (table->cells[i].samples)
      out->counts[out->count++] = table->cells[i];
  if (table->unplaced.samples)
    out->counts[out->count++] = table->unplaced;
  return true;
}

bool pc_counts_take(struct addresses *out) {
  size_t count = 1;
  for (const struct pc_table *table = finished; table; table = table->next)
    count += table->pipeline != NULL;
  out->pipelines = calloc(count, sizeof *out->pipelines);
  for (const struct pc_table *table = finished; out->pipelines && table; table = table->next)
    if (table->pipeline && !is_empty(table) && !take(table, &out->pipelines[out->pipeline_count++]))
      return false;
  return out->pipelines != NULL;
}
