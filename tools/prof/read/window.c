#include "read/window.h"

#include "model/histogram.h"
#include "read/row_sums.h"

#include <stdlib.h>

static uint64_t growth(uint64_t from, uint64_t to) {
  return to > from ? to - from : 0;
}

// An extreme is exact if it is a new record, and otherwise its bucket's edge.
static void put_histogram(const struct profile_pipeline *from, const struct profile_pipeline *to,
                          struct profile_pipeline *out) {
  out->buckets = must_allocate(to->bucket_count, sizeof *out->buckets);
  size_t old = 0;
  for (size_t i = 0; i < to->bucket_count; i++) {
    struct profile_bucket bucket = to->buckets[i];
    while (old < from->bucket_count && from->buckets[old].index < bucket.index)
      old++;
    if (old < from->bucket_count && from->buckets[old].index == bucket.index)
      bucket.runs = growth(from->buckets[old].runs, bucket.runs);
    if (bucket.runs)
      out->buckets[out->bucket_count++] = bucket;
  }
  if (!out->bucket_count)
    return;
  uint64_t floor_ns = histogram_floor_ns(out->buckets[0].index);
  uint64_t ceiling_ns = histogram_ceiling_ns(out->buckets[out->bucket_count - 1].index);
  out->min_ns = to->min_ns > floor_ns ? to->min_ns : floor_ns;
  out->max_ns = to->max_ns < ceiling_ns ? to->max_ns : ceiling_ns;
}

static struct profile_pipeline times_between(const struct profile_pipeline *from,
                                             const struct profile_pipeline *to) {
  struct profile_pipeline out = {.name = must_copy(to->name),
                                 .process = to->process,
                                 .thread_count = to->thread_count,
                                 .runs = growth(from->runs, to->runs),
                                 .queries = growth(from->queries, to->queries),
                                 .samples = growth(from->samples, to->samples),
                                 .wall_ns = growth(from->wall_ns, to->wall_ns),
                                 .watched_ns = growth(from->watched_ns, to->watched_ns),
                                 .running_ns = growth(from->running_ns, to->running_ns)};
  if (to->samples && to->effective_samples <= to->samples)
    out.effective_samples =
        (uint64_t)((double)out.samples * (double)to->effective_samples / (double)to->samples);
  if (to->process || to->thread_count)
    out.runs = to->runs; // these are lives, which go on
  if (to->process)
    out.min_ns = out.max_ns = out.wall_ns;
  else if (!to->thread_count)
    put_histogram(from, to, &out);
  return out;
}

static struct profile copy_outer_fields(const struct profile *from) {
  struct profile out = {.program = must_copy(from->program),
                        .host = must_copy(from->host),
                        .cpu = must_copy(from->cpu),
                        .compiler = must_copy(from->compiler),
                        .optimization = must_copy(from->optimization),
                        .wait_policy = must_copy(from->wait_policy),
                        .pid = from->pid,
                        .rank = from->rank,
                        .start_unix_ms = from->start_unix_ms,
                        .threads = from->threads,
                        .cpus = from->cpus,
                        .rate_hz = from->rate_hz,
                        .reached_hz = from->reached_hz,
                        .settings = must_allocate(from->setting_count, sizeof *out.settings),
                        .warnings = must_allocate(from->warning_count, sizeof *out.warnings),
                        .pipelines = must_allocate(from->pipeline_count, sizeof *out.pipelines),
                        .thread_tables =
                            must_allocate(from->thread_table_count, sizeof *out.thread_tables)};
  for (size_t i = 0; i < from->setting_count; i++)
    out.settings[out.setting_count++] = (struct profile_setting){must_copy(from->settings[i].key),
                                                                 must_copy(from->settings[i].text)};
  for (size_t i = 0; i < from->warning_count; i++)
    out.warnings[out.warning_count++] = (struct profile_warning){must_copy(from->warnings[i].code),
                                                                 must_copy(from->warnings[i].text)};
  return out;
}

struct profile window_between(const struct profile *earlier, const struct profile *later) {
  struct profile window = copy_outer_fields(later);
  struct row_sums sums = {0};
  const struct profile_pipeline *table;
  for (size_t i = 0; earlier && (table = profile_table_at(earlier, i)); i++) {
    size_t root = row_sums_add_table(&sums, table, -1);
    sums.items[root].earlier = table;
    if (table->process && window.start_unix_ms < INT64_MAX / 2)
      window.start_unix_ms += (int64_t)(table->wall_ns / 1000000);
  }
  for (size_t i = 0; (table = profile_table_at(later, i)); i++) {
    size_t root = row_sums_add_table(&sums, table, 1);
    const struct profile_pipeline *from = sums.items[root].earlier;
    struct profile_pipeline out = times_between(from ? from : &(struct profile_pipeline){0}, table);
    if (!out.process && !out.wall_ns && !out.queries) {
      profile_free_pipeline(&out);
      continue;
    }
    row_sums_drop_drift(&sums, root);
    row_sums_fit(&sums, root, out.wall_ns);
    row_sums_put(&sums, root, false, &out);
    if (i < later->pipeline_count)
      window.pipelines[window.pipeline_count++] = out;
    else
      window.thread_tables[window.thread_table_count++] = out;
  }
  row_sums_free(&sums);
  return window;
}
