#include "machine/thread_work.h"

#include "machine/work.h"
#include "support/catalog.h"

#include <stdlib.h>
#include <string.h>

bool thread_work_is_beside(const struct profile_pipeline *pipeline, const struct profile_row *row) {
  if (row->self_ns)
    return false;
  for (; row->parent >= 0; row = &pipeline->rows[row->parent])
    if (row->kind == ROW_THREAD)
      return pipeline->rows[row->parent].kind != ROW_WAIT;
  return false;
}

// One path below a row `thread NAME`, wherever that stands.
struct path {
  struct profile_counters counters;
  double thread_ns;
};

// Parents come before their children.
static void share_counts(struct profile_pipeline *pipeline) {
  struct catalog catalog = {0};
  size_t *path_of = must_allocate(pipeline->row_count, sizeof *path_of);
  struct path *paths = must_allocate(pipeline->row_count, sizeof *paths);
  for (size_t i = 0; i < pipeline->row_count; i++) {
    const struct profile_row *row = &pipeline->rows[i];
    path_of[i] = CATALOG_ABSENT;
    if (row->parent < 0 || (row->kind != ROW_THREAD && path_of[row->parent] == CATALOG_ABSENT))
      continue;
    int64_t scope = row->kind == ROW_THREAD ? -1 : (int64_t)path_of[row->parent];
    path_of[i] = catalog_add_row(&catalog, scope, row);
    profile_add_counters(&paths[path_of[i]].counters, &row->counters);
    paths[path_of[i]].thread_ns += (double)row->thread_ns;
  }
  for (size_t i = 0; i < pipeline->row_count; i++) {
    struct profile_row *row = &pipeline->rows[i];
    const struct path *path = path_of[i] == CATALOG_ABSENT ? NULL : &paths[path_of[i]];
    for (int j = 0; path && path->thread_ns > 0 && j < COUNTERS; j++)
      row->counters.of[j] =
          (uint64_t)((double)path->counters.of[j] * ((double)row->thread_ns / path->thread_ns));
  }
  free(paths);
  free(path_of);
  catalog_free(&catalog);
}

// In the process, another thread's counts are in rows with no time, from its start function down.
static void leave_to_tables(struct profile_pipeline *process, const struct catalog *starts) {
  bool *is_theirs = must_allocate(process->row_count, sizeof *is_theirs);
  for (size_t i = 1; i < process->row_count; i++) {
    struct profile_row *row = &process->rows[i];
    is_theirs[i] = is_theirs[row->parent] ||
                   (!row->total_ns && catalog_find(starts, "%s", row->symbol) != CATALOG_ABSENT);
    if (is_theirs[i])
      row->counters = (struct profile_counters){0};
  }
  free(is_theirs);
}

void thread_work_gather(struct profile *profile) {
  size_t marked_count = profile->pipeline_count;
  size_t idle_count = 0;
  struct catalog starts = {0};
  profile->pipelines =
      must(reallocarray(profile->pipelines, marked_count + profile->thread_table_count + 1,
                        sizeof *profile->pipelines));
  for (size_t i = 0; i < profile->thread_table_count; i++) {
    struct profile_pipeline table = profile->thread_tables[i];
    if (!work_is_in(&table)) {
      profile->thread_tables[idle_count++] = table;
      continue;
    }
    profile->pipelines[profile->pipeline_count++] = table;
    for (size_t j = 0; j < table.row_count; j++)
      if (table.rows[j].parent == 0 && table.rows[j].kind != ROW_UNSAMPLED &&
          table.rows[j].kind != ROW_PROFILER)
        catalog_add(&starts, "%s", table.rows[j].symbol);
  }
  profile->thread_table_count = idle_count;
  for (size_t i = 0; i < marked_count; i++) {
    if (profile->pipelines[i].process)
      leave_to_tables(&profile->pipelines[i], &starts);
    else
      share_counts(&profile->pipelines[i]);
  }
  catalog_free(&starts);
}
