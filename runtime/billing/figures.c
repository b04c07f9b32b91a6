#include "billing/figures.h"

#include <stdlib.h>
#include <string.h>

#include "billing/count_figures.h"
#include "billing/groups.h"
#include "billing/rescale.h"
#include "billing/slow.h"
#include "billing/table.h"
#include "core/parameter.h"
#include "sampler/trunk.h"

enum { SLICE_ROWS = 100 };

bool figures_exist(const struct pipeline *pipeline) {
  for (const struct run_stats *stats = ACQUIRE(pipeline->thread_stats); stats; stats = stats->next)
    if (run_stats_is_current(stats) && (LOAD(stats->queries) || !times_are_empty(&stats->times)))
      return true;
  return false;
}

// The extremes are exact, unless they lie outside the buckets asked for.
static void put_extremes(const struct durations *sum, struct profile_pipeline *out) {
  uint32_t lowest = out->buckets[0].index;
  uint32_t highest = out->buckets[out->bucket_count - 1].index;
  bool has_min = histogram_bucket(sum->min_ns) == lowest;
  bool has_max = histogram_bucket(sum->max_ns) == highest;
  out->min_ns = has_min ? sum->min_ns : histogram_floor_ns(lowest);
  out->max_ns = has_max ? sum->max_ns : histogram_ceiling_ns(highest);
}

bool figures_put_times(const struct durations *sum, uint32_t first, uint32_t count,
                       struct profile_pipeline *out) {
  size_t used = 0;
  for (uint32_t i = first; i < first + count; i++)
    used += sum->buckets[i].runs != 0;
  out->buckets = calloc(used + 1, sizeof *out->buckets);
  if (!out->buckets)
    return false;
  for (uint32_t i = first; i < first + count; i++) {
    if (sum->buckets[i].runs)
      out->buckets[out->bucket_count++] = (struct profile_bucket){i, sum->buckets[i].runs};
    out->runs += sum->buckets[i].runs;
    out->wall_ns += sum->buckets[i].wall_ns;
  }
  if (used)
    put_extremes(sum, out);
  return true;
}

enum row_kind figures_row_kind(const struct row *row) {
  static const enum row_kind kinds[LABEL_KINDS] = {
      [PROF_SITE_PIPELINE] = ROW_PIPELINE, [PROF_SITE_REGION] = ROW_REGION,
      [PROF_SITE_PARALLEL] = ROW_PARALLEL, [PROF_SITE_LIBRARY] = ROW_LIBRARY,
      [PROF_SITE_BLOCKED] = ROW_WAIT,      [PROF_SITE_JOIN] = ROW_WAIT,
      [PROF_SITE_IDLE] = ROW_WAIT,         [PROF_SITE_OFFLOAD] = ROW_OFFLOAD,
      [LABEL_SUSPENDED] = ROW_SUSPENDED,   [LABEL_UNSAMPLED] = ROW_UNSAMPLED,
      [LABEL_POOL_BUSY] = ROW_POOL_BUSY,   [PROF_SITE_SPIN] = ROW_WAIT,
      [LABEL_THREAD] = ROW_THREAD,         [LABEL_PROFILER] = ROW_PROFILER};
  return row->parent || row->label->kind == LABEL_THREAD ? kinds[row->label->kind] : ROW_FUNCTION;
}

bool figures_row_is_partial(const struct row *row) {
  return row->parent && trunk_is_partial(row->label);
}

// The rows that have time or counts, with their ancestors, parents first. Each has its `index` set.
struct row_order {
  struct row **rows;
  size_t count, capacity;
};

static bool order_row(struct row_order *order, struct row *row) {
  size_t missing = 0;
  for (const struct row *at = row; at && at->index < 0; at = at->parent)
    missing++;
  if (order->count + missing > order->capacity) {
    size_t capacity = 2 * (order->count + missing);
    void *larger = realloc((void *)order->rows, capacity * sizeof *order->rows);
    if (!larger)
      return false;
    order->rows = (struct row **)larger;
    order->capacity = capacity;
  }
  for (size_t i = missing; i-- > 0; row = row->parent) {
    row->index = (int32_t)(order->count + i);
    order->rows[row->index] = row;
  }
  order->count += missing;
  return true;
}

static bool describe_row(const struct row *row, struct profile_row *out) {
  const struct label *label = row->label;
  out->name = strdup(label->name);
  out->symbol = strdup(label->symbol);
  out->file = label->file ? strdup(label->file) : NULL;
  out->line = label->line;
  out->signature = label->signature ? strdup(label->signature) : NULL;
  CALL_FEATURES(put_row, label, out);
  out->kind = figures_row_kind(row);
  out->is_partial = figures_row_is_partial(row);
  out->parent = row->parent ? row->parent->index : -1;
  return out->name && out->symbol && (out->file || !label->file);
}

// The watched time is that of as many equally weighted checks as would tell as much.
void figures_put_cpu(struct cpu_share cpu, uint64_t *watched_ns, uint64_t *running_ns) {
  double ns_per_weight = cpu.checked ? (double)timeline.interval_ns * cpu.checked / cpu.squares : 0;
  *watched_ns = (uint64_t)(cpu.checked * ns_per_weight);
  *running_ns = (uint64_t)(cpu.running * ns_per_weight);
}

// Rounds the running sum and not each row, so that they add up to the nanosecond.
static void put_self_times(const struct row_times *total, uint64_t rows_ns,
                           struct profile_pipeline *out) {
  double sum_ns = 0;
  uint64_t given_ns = 0;
  struct profile_row *largest = out->rows;
  for (uint32_t i = 0; i < total->capacity; i++) {
    const struct cell *cell = &total->cells[i];
    if (!cell->row || cell->row->index < 0)
      continue;
    struct profile_row *row = &out->rows[cell->row->index];
    sum_ns += cell->billed.wall_ns;
    uint64_t reached_ns = sum_ns < (double)rows_ns ? (uint64_t)(sum_ns + 0.5) : rows_ns;
    row->self_ns = reached_ns - given_ns;
    given_ns = reached_ns;
    row->thread_ns = (uint64_t)(cell->billed.thread_ns + 0.5);
    row->samples = cell->samples;
    figures_put_cpu(cell->cpu, &row->watched_ns, &row->running_ns);
    if (row->self_ns > largest->self_ns)
      largest = row;
  }
  largest->self_ns += rows_ns - given_ns;
}

// `counted` is null for a slice, which has no exact counts.
static bool put_rows(struct row *root, const struct row_times *total, uint64_t rows_ns,
                     const struct pipeline *counted, struct profile_pipeline *out) {
  const struct count_set *set = counted ? count_set_of_pipeline(counted) : NULL;
  struct row_order order = {0};
  bool is_whole = order_row(&order, root);
  for (uint32_t i = 0; is_whole && i < total->capacity; i++)
    if (total->cells[i].billed.wall_ns > 0 || total->cells[i].billed.thread_ns > 0)
      is_whole = order_row(&order, total->cells[i].row);
  const struct count *count = set ? ACQUIRE(set->counts) : NULL;
  for (; is_whole && count; count = count->next)
    is_whole = order_row(&order, count_figures_row(count, root));
  out->rows = is_whole ? calloc(order.count + 1, sizeof *out->rows) : NULL;
  is_whole = out->rows != NULL;
  for (; is_whole && out->row_count < order.count; out->row_count++)
    is_whole = describe_row(order.rows[out->row_count], &out->rows[out->row_count]);
  if (is_whole)
    put_self_times(total, rows_ns, out);
  is_whole = is_whole && (!set || count_figures_put(set, root, out));
  for (size_t i = 0; i < order.count; i++)
    order.rows[i]->index = -1;
  free((void *)order.rows);
  return is_whole;
}

static bool put_row_times(const struct label *label, struct row_times *total, uint64_t rows_ns,
                          const struct pipeline *counted, struct profile_pipeline *out) {
  struct row *root = row_root(label);
  out->name = out->name ? out->name : strdup(label->name);
  if (!root || !out->name)
    return false;
  struct row *unsampled = row_child(root, &label_unsampled);
  double missed_ns = (double)rows_ns - total->wall_ns;
  row_times_close(total, unsampled);
  if (missed_ns >= 0.75 + ((double)rows_ns * 1e-12))
    row_times_bill(total, unsampled, (struct amount){missed_ns, missed_ns}, 0);
  out->samples = total->ticks;
  figures_put_cpu(total->cpu, &out->watched_ns, &out->running_ns);
  out->effective_samples = row_times_effective_samples(total);
  if (!put_rows(root, total, rows_ns, counted, out))
    return false;
  profile_derive(out);
  return true;
}

bool figures_put_slice(const struct pipeline *pipeline, struct row_times *total, uint64_t rows_ns,
                       struct profile_pipeline *out) {
  row_times_trim(total, SLICE_ROWS);
  return put_row_times(pipeline->label, total, rows_ns, NULL, out);
}

bool figures_put_samples(const struct pipeline *pipeline, const struct slice *samples,
                         struct profile_pipeline *out) {
  struct row_times total = {0};
  slice_total(samples, out->wall_ns, &total);
  bool is_whole = figures_put_slice(pipeline, &total, out->wall_ns, out);
  row_times_clear(&total);
  return is_whole;
}

static double process_scale(uint64_t process_ns) {
  return process_times.wall_ns > 0 ? (double)process_ns / process_times.wall_ns : 0;
}

static bool put_samples(const struct pipeline *pipeline, const struct durations *sum,
                        bool is_outline, struct profile_pipeline *out) {
  uint64_t wall_ns[HISTOGRAM_OCTAVES] = {0};
  for (uint32_t i = 0; i < HISTOGRAM_BUCKETS; i++)
    wall_ns[i / HISTOGRAM_STEPS] += sum->buckets[i].wall_ns;
  struct row_times total = {.skips_rows = is_outline};
  if (out->process)
    row_times_add(&total, &process_times, process_scale(out->wall_ns));
  else
    rescale_total(pipeline, wall_ns, &total);
  bool is_whole =
      put_row_times(pipeline->label, &total, out->wall_ns, is_outline ? NULL : pipeline, out);
  row_times_clear(&total);
  return is_whole;
}

// It uses up `sum`.
static bool put_slices(const struct pipeline *pipeline, struct durations *sum,
                       struct profile_pipeline *out) {
  struct profile_slices *slices = out->slices = calloc(1, sizeof *slices);
  return slices && (out->process || !out->runs || slow_put(pipeline, sum, slices)) &&
         groups_put(pipeline, sum, slices);
}

bool figures_of(const struct pipeline *pipeline, uint64_t process_ns, bool is_outline,
                struct profile_pipeline *out) {
  struct durations *sum = malloc(sizeof *sum);
  if (!sum)
    return false;
  durations_clear(sum);
  out->process = pipeline == &pipeline_process;
  if (out->process) {
    sum->buckets[histogram_bucket(process_ns)] = (struct bucket){1, process_ns};
    sum->min_ns = sum->max_ns = process_ns;
  }
  for (const struct run_stats *stats = ACQUIRE(pipeline->thread_stats); stats;
       stats = stats->next) {
    if (run_stats_is_current(stats)) {
      durations_add(sum, &stats->times);
      out->queries += LOAD(stats->queries);
    }
  }
  bool is_whole = figures_put_times(sum, 0, HISTOGRAM_BUCKETS, out) &&
                  put_samples(pipeline, sum, is_outline, out) &&
                  parameter_summarize(pipeline, out) &&
                  (is_outline || put_slices(pipeline, sum, out));
  EACH_FEATURE (each, put_pipeline)
    is_whole = is_whole && each->put_pipeline(pipeline, sum, out);
  free(sum);
  return is_whole;
}

static char *thread_table_name(const struct thread_group *group) {
  const struct thread_table *table = group->table;
  size_t size = strlen(group->start->name) + sizeof table->name + sizeof " (*)";
  char *name = malloc(size);
  if (name)
    snprintf(name, size, *table->name ? "%s (%s%s)" : "%s", group->start->name, table->name,
             table->has_other_names ? "*" : "");
  return name;
}

// A clock is read at each thread's first token and at its end. Threads whose first token was the
// C++ library's are not in that, and are scaled as the process's samples are.
static double group_scale(const struct thread_group *group, uint64_t process_ns) {
  uint64_t lives_ns = LOAD(group->ended_ns);
  for (const struct thread *thread = thread_list(); thread; thread = thread->next)
    if (LOAD(thread->token) && ACQUIRE(thread->group) == group)
      lives_ns += thread_life_ns(thread, timeline.epoch_ns + process_ns);
  return group->table->lives_ns > 0 ? (double)lives_ns / group->table->lives_ns
                                    : process_scale(process_ns);
}

// A thread that is too short to be seen is counted at its start.
static bool put_threads(const struct thread_group *group, uint64_t process_ns, bool is_outline,
                        struct profile_pipeline *out) {
  struct row_times total = {.skips_rows = is_outline};
  row_times_add(&total, &group->table->times, group_scale(group, process_ns));
  uint64_t started = LOAD(group->started);
  out->runs = out->thread_count =
      started > group->table->seen_threads ? started : group->table->seen_threads;
  out->wall_ns = (uint64_t)total.wall_ns;
  out->name = thread_table_name(group);
  bool is_whole =
      out->name && put_row_times(&group->label, &total, out->wall_ns, &pipeline_process, out);
  row_times_clear(&total);
  return is_whole;
}

static double cpu_ns_of(const struct profile_pipeline *table) {
  return table->watched_ns
             ? (double)table->wall_ns * (double)table->running_ns / (double)table->watched_ns
             : 0;
}

static int compare_busiest_first(const void *left, const void *right) {
  const struct profile_pipeline *a = left;
  const struct profile_pipeline *b = right;
  if (cpu_ns_of(a) != cpu_ns_of(b))
    return cpu_ns_of(a) > cpu_ns_of(b) ? -1 : 1;
  return strcmp(a->name, b->name);
}

bool figures_of_threads(uint64_t process_ns, bool is_outline, struct profile *out) {
  const struct thread_group *first = thread_group_list();
  size_t count = 0;
  for (const struct thread_group *group = first; group; group = group->next)
    count++;
  if (!(out->thread_tables = calloc(count + 1, sizeof *out->thread_tables)))
    return false;
  for (const struct thread_group *group = first; group; group = group->next)
    if (group->table && group->table->times.ticks &&
        !put_threads(group, process_ns, is_outline, &out->thread_tables[out->thread_table_count++]))
      return false;
  qsort(out->thread_tables, out->thread_table_count, sizeof *out->thread_tables,
        compare_busiest_first);
  return true;
}
