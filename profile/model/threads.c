#include "model/threads.h"

#include "model/rows.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_WATCHED_SAMPLES = 20 };

// An idle pool that wakes on a timer stays under both.
static const double IDLE_SHARE_OF_LIFE = 0.05, IDLE_SHARE_OF_WORK = 0.01;

// Sampling alone leaves a pipeline's rows this near to its measured time.
static const double LEAST_UNCOVERED_SHARE = 0.2;

bool threads_is_start(const struct profile_pipeline *table, const struct profile_row *row) {
  static const char prefix[] = "thread ";
  const struct profile_row *thread = row->parent < 0 ? NULL : &table->rows[row->parent];
  if (!thread || thread->kind != ROW_THREAD || strncmp(thread->name, prefix, strlen(prefix)) != 0)
    return false;
  const char *name = thread->name + strlen(prefix);
  size_t length = strlen(row->name);
  return row->kind == ROW_FUNCTION && strncmp(name, row->name, length) == 0 &&
         (!name[length] || name[length] == ' ');
}

bool *threads_find_foreign(const struct profile_pipeline *table) {
  bool *is_foreign = calloc(table->row_count + 1, sizeof *is_foreign);
  for (size_t i = 1; is_foreign && i < table->row_count; i++)
    is_foreign[i] = table->rows[i].kind == ROW_THREAD || is_foreign[table->rows[i].parent];
  return is_foreign;
}

bool threads_is_watched(const struct profile *profile, uint64_t watched_ns) {
  double rate_hz = profile->rate_hz > 0 ? profile->rate_hz : 1000;
  return (double)watched_ns * rate_hz >= LEAST_WATCHED_SAMPLES * 1e9;
}

double threads_busy_ns(const struct profile_pipeline *table) {
  bool *is_foreign = threads_find_foreign(table);
  double thread_ns = 0;
  double work_ns = 0;
  for (size_t i = 0; is_foreign && i < table->row_count; i++) {
    const struct profile_row *row = &table->rows[i];
    thread_ns += (double)(is_foreign[i] || !row->self_ns ? row->self_ns : row->thread_ns);
    if (!is_foreign[i] && row->self_ns && !row_is_wait(row) && row->kind != ROW_UNSAMPLED)
      work_ns += (double)row->thread_ns;
  }
  free(is_foreign);
  if (!table->watched_ns)
    return work_ns;
  return threads_running_share(table->watched_ns, table->running_ns) *
         (table->row_count ? thread_ns : (double)table->wall_ns);
}

double threads_all_busy_ns(const struct profile *profile) {
  double sum_ns = 0;
  const struct profile_pipeline *table;
  for (size_t i = 0; (table = profile_table_at(profile, i)); i++)
    sum_ns += table->process || table->thread_count ? threads_busy_ns(table) : 0;
  return sum_ns;
}

bool threads_only_waited(const struct profile_pipeline *table, double all_busy_ns) {
  double busy_ns = threads_busy_ns(table);
  return table->samples && busy_ns <= IDLE_SHARE_OF_LIFE * (double)table->wall_ns &&
         busy_ns <= IDLE_SHARE_OF_WORK * all_busy_ns;
}

// The marked pipelines of one name.
struct marked {
  const char *name;
  double wall_ns, rows_ns; // in their own tables, and in their callers'
};

struct marked_list {
  struct marked *items;
  size_t count;
};

static int by_name(const void *a, const void *b) {
  return strcmp(((const struct marked *)a)->name, ((const struct marked *)b)->name);
}

static struct marked_list list_marked(const struct profile *profile) {
  struct marked *items = calloc(profile->pipeline_count + 1, sizeof *items);
  if (!items)
    return (struct marked_list){0};
  for (size_t i = 0; i < profile->pipeline_count; i++)
    items[i] =
        (struct marked){profile->pipelines[i].name, (double)profile->pipelines[i].wall_ns, 0};
  qsort(items, profile->pipeline_count, sizeof *items, by_name);
  size_t count = 0;
  for (size_t i = 0; i < profile->pipeline_count; i++) {
    if (count && by_name(&items[i], &items[count - 1]) == 0)
      items[count - 1].wall_ns += items[i].wall_ns;
    else
      items[count++] = items[i];
  }
  return (struct marked_list){items, count};
}

static struct marked *marked_of(struct marked_list list, const struct profile_row *row) {
  if (row->kind != ROW_PIPELINE || row->parent < 0)
    return NULL;
  return bsearch(&(struct marked){.name = row->name}, list.items, list.count, sizeof *list.items,
                 by_name);
}

static void scale_times(struct profile_row *row, double scale) {
  uint64_t *times[] = {&row->samples, &row->self_ns, &row->thread_ns, &row->watched_ns,
                       &row->running_ns};
  for (size_t i = 0; i < sizeof times / sizeof *times; i++)
    *times[i] = (uint64_t)((double)*times[i] * scale);
}

bool threads_keep_own_time(struct profile_pipeline *table) {
  bool *is_foreign = threads_find_foreign(table);
  if (!is_foreign)
    return false;
  for (size_t i = table->row_count; i-- > 1;) {
    struct profile_row *row = &table->rows[i];
    struct profile_row *parent = &table->rows[row->parent];
    if (is_foreign[i] && !is_foreign[row->parent]) {
      parent->thread_ns += row->total_ns;
      parent->self_ns += row->total_ns;
    }
    if (is_foreign[i] && row->total_ns)
      parent->samples += row->samples;
    if (is_foreign[i] || !row->self_ns || row->kind == ROW_SUSPENDED)
      scale_times(row, 0);
  }
  free(is_foreign);
  rows_add_up(table);
  return true;
}

static void add_pipeline_rows(const struct profile_pipeline *table, struct marked_list list) {
  for (size_t i = 1; i < table->row_count; i++) {
    struct marked *marked = marked_of(list, &table->rows[i]);
    if (marked)
      marked->rows_ns += (double)table->rows[i].self_ns;
  }
}

// Queries, and runs that have not ended, are in the pipeline's row but not in its table.
static void keep_uncovered_time(struct profile_pipeline *table, struct marked_list list) {
  for (size_t i = 1; i < table->row_count; i++) {
    const struct marked *marked = marked_of(list, &table->rows[i]);
    if (!marked || !table->rows[i].self_ns)
      continue;
    double uncovered = 1 - (marked->wall_ns / marked->rows_ns);
    scale_times(&table->rows[i],
                uncovered >= LEAST_UNCOVERED_SHARE && uncovered < 1 ? uncovered : 0);
  }
  rows_add_up(table);
}

bool threads_count_once(struct profile *profile) {
  struct marked_list list = list_marked(profile);
  bool is_whole = list.items != NULL;
  struct profile_pipeline *table;
  for (size_t i = 0; is_whole && (table = profile_table_at(profile, i)); i++) {
    is_whole = threads_keep_own_time(table);
    add_pipeline_rows(table, list);
  }
  for (size_t i = 0; is_whole && (table = profile_table_at(profile, i)); i++)
    keep_uncovered_time(table, list);
  free(list.items);
  return is_whole;
}
