#include "model/hottest.h"

#include "model/rows.h"
#include "model/threads.h"

#include <stdlib.h>

// The share on a CPU of work that has too few samples to tell its own: whatever of the table's
// running time the other rows leave.
static double unwatched_share(const struct profile *profile, const struct profile_pipeline *table) {
  bool *is_foreign = table->watched_ns ? threads_find_foreign(table) : NULL;
  double left_ns = threads_busy_ns(table);
  double unwatched_ns = 0;
  for (size_t i = 0; is_foreign && i < table->row_count; i++) {
    const struct profile_row *row = &table->rows[i];
    if (is_foreign[i] || !row->self_ns)
      continue;
    if (threads_is_watched(profile, row->watched_ns))
      left_ns -= (double)row->thread_ns * threads_running_share(row->watched_ns, row->running_ns);
    else if (!row_is_wait(row))
      unwatched_ns += (double)row->thread_ns;
  }
  free(is_foreign);
  if (!unwatched_ns || left_ns >= unwatched_ns)
    return 1;
  return left_ns > 0 ? left_ns / unwatched_ns : 0;
}

// What is known of a row or a function beyond its figures.
struct origin {
  const struct profile_pipeline *table;
  double
      watchable_ns; // its thread time, but for what others explain: that was surely spent waiting
  double guess_ns;  // the part of it on a CPU, going by the rest of its table
};

// Puts every row with time under one root.
static size_t gather_rows(const struct profile *profile, struct hot_functions *hottest,
                          struct origin *origins) {
  double all_busy_ns = threads_all_busy_ns(profile);
  size_t count = 0;
  const struct profile_pipeline *table;
  for (size_t i = 0; (table = profile_table_at(profile, i)); i++) {
    if (table->thread_count && threads_only_waited(table, all_busy_ns))
      continue;
    double share = unwatched_share(profile, table);
    for (size_t index = 0; index < table->row_count; index++) {
      const struct profile_row *row = &profile_table_at(&hottest->once, i)->rows[index];
      bool is_unseen_main = table->process && !index && !row->watched_ns; // it may be asleep
      if (!row->thread_ns || row->kind == ROW_UNSAMPLED || is_unseen_main)
        continue;
      uint64_t own_ns = table->rows[index].thread_ns;
      double ns = (double)(own_ns < row->thread_ns ? own_ns : row->thread_ns);
      origins[count] = (struct origin){table, ns, row_is_wait(row) ? 0 : share * ns};
      hottest->rows[count] = *row;
      hottest->rows[count].parent = count ? 0 : -1;
      count++;
    }
  }
  return count;
}

static int by_running_time(const void *left, const void *right) {
  const struct hot_function *a = left;
  const struct hot_function *b = right;
  if (a->running_ns != b->running_ns)
    return a->running_ns > b->running_ns ? -1 : 1;
  return (a->function.row > b->function.row) - (a->function.row < b->function.row);
}

static bool rank_functions(const struct profile *profile, struct hot_functions *hottest,
                           size_t row_count, const struct origin *origins) {
  struct profile_pipeline all = {.rows = hottest->rows, .row_count = row_count};
  struct functions functions;
  if (!functions_collect(&all, &functions))
    return false;
  for (size_t i = 0; i < row_count; i++) {
    const struct function *function = &functions.items[functions.of_row[i]];
    struct hot_function *hot = &hottest->items[functions.of_row[i]];
    if (!hot->table || all.rows[i].thread_ns > hot->function.row->thread_ns) {
      hot->function = *function;
      hot->function.row = &all.rows[i];
      hot->table = origins[i].table;
    }
    double running_ns = origins[i].guess_ns;
    if (threads_is_watched(profile, function->watched_ns))
      running_ns = origins[i].watchable_ns *
                   threads_running_share(function->watched_ns, function->running_ns);
    hot->running_ns += running_ns;
    hottest->running_ns += running_ns;
  }
  qsort(hottest->items, functions.count, sizeof *hottest->items, by_running_time);
  while (hottest->count < functions.count && hottest->items[hottest->count].running_ns > 0)
    hottest->count++;
  functions_free(&functions);
  return true;
}

bool hottest_find(const struct profile *profile, struct hot_functions *hottest) {
  *hottest = (struct hot_functions){0};
  size_t most = 1;
  for (size_t i = 0; profile_table_at(profile, i); i++)
    most += profile_table_at(profile, i)->row_count;
  hottest->items = calloc(most, sizeof *hottest->items);
  hottest->rows = calloc(most, sizeof *hottest->rows);
  struct origin *origins = calloc(most, sizeof *origins);
  bool is_whole = hottest->items && hottest->rows && origins &&
                  rows_copy_profile(profile, &hottest->once) && threads_count_once(&hottest->once);
  size_t count = is_whole ? gather_rows(profile, hottest, origins) : 0;
  is_whole = is_whole && (!count || rank_functions(profile, hottest, count, origins));
  free(origins);
  return is_whole;
}

void hottest_free(struct hot_functions *hottest) {
  rows_free_copy(&hottest->once);
  free(hottest->items);
  free(hottest->rows);
}
