// Ownership of a profile, and the figures that follow from the others.
#include "model/profile.h"

#include "model/addresses.h"
#include "model/histogram.h"
#include "model/slices.h"

#include <stdlib.h>
#include <string.h>

const char profile_kind_names[ROW_KINDS][PROFILE_NAME_BYTES] = {
    [ROW_FUNCTION] = "function", [ROW_PIPELINE] = "pipeline",   [ROW_REGION] = "region",
    [ROW_PARALLEL] = "parallel", [ROW_WAIT] = "wait",           [ROW_POOL_BUSY] = "pool_busy",
    [ROW_OFFLOAD] = "offload",   [ROW_LIBRARY] = "library",     [ROW_SUSPENDED] = "suspended",
    [ROW_PROFILER] = "profiler", [ROW_UNSAMPLED] = "unsampled", [ROW_THREAD] = "thread",
};

const char profile_operation_names[OFFLOAD_OPERATIONS][PROFILE_NAME_BYTES] = {
    [OFFLOAD_ALLOC] = "alloc", [OFFLOAD_FREE] = "free", [OFFLOAD_WRITE] = "write",
    [OFFLOAD_READ] = "read",   [OFFLOAD_COPY] = "copy", [OFFLOAD_LAUNCH] = "launch",
    [OFFLOAD_WAIT] = "wait",
};

#define AS_KEY(member, key, part, rules) key,
const char profile_counter_names[COUNTERS][PROFILE_NAME_BYTES] = {COUNTER_FIELDS(AS_KEY)};

bool profile_key_is_reserved(const char *key) {
  static const char fields[][16] = {"rate_hz", "reached_hz", "compiler", "optimization",
                                    "cpu",     "cpus",       "threads"};
  const size_t prefix = strlen(PROFILE_SETTING_PREFIX);
  while (strncmp(key, PROFILE_SETTING_PREFIX, prefix) == 0)
    key += prefix;
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
    if (strcmp(key, fields[i]) == 0)
      return true;
  return false;
}

void profile_free_row(struct profile_row *row) {
  free(row->name);
  free(row->symbol);
  free(row->signature);
  free(row->file);
  free(row->label.text);
}

void profile_free_advice(struct profile_pipeline *pipeline) {
  for (size_t i = 0; i < pipeline->advice_count; i++) {
    free(pipeline->advice[i].row);
    free(pipeline->advice[i].label);
  }
  free(pipeline->advice);
  pipeline->advice = NULL;
  pipeline->advice_count = 0;
}

void profile_free_pipeline(struct profile_pipeline *pipeline) {
  for (size_t i = 0; pipeline->rows && i < pipeline->row_count; i++)
    profile_free_row(&pipeline->rows[i]);
  for (size_t i = 0; pipeline->parameters && i < pipeline->parameter_count; i++) {
    free(pipeline->parameters[i].name);
    free(pipeline->parameters[i].text);
  }
  for (size_t i = 0; pipeline->kernels && i < pipeline->kernel_count; i++) {
    free(pipeline->kernels[i].name);
    free(pipeline->kernels[i].device);
  }
  slices_free(pipeline->slices);
  free(pipeline->kernels);
  metrics_free(&pipeline->metrics);
  profile_free_advice(pipeline);
  free(pipeline->label);
  free(pipeline->name);
  free(pipeline->buckets);
  free(pipeline->parameters);
  free(pipeline->rows);
  *pipeline = (struct profile_pipeline){0};
}

void profile_free(struct profile *profile) {
  for (size_t i = 0; profile->pipelines && i < profile->pipeline_count; i++)
    profile_free_pipeline(&profile->pipelines[i]);
  for (size_t i = 0; profile->thread_tables && i < profile->thread_table_count; i++)
    profile_free_pipeline(&profile->thread_tables[i]);
  for (size_t i = 0; profile->settings && i < profile->setting_count; i++) {
    free(profile->settings[i].key);
    free(profile->settings[i].text);
  }
  for (size_t i = 0; profile->warnings && i < profile->warning_count; i++) {
    free(profile->warnings[i].code);
    free(profile->warnings[i].text);
  }
  for (size_t i = 0; profile->sources && i < profile->source_count; i++)
    free(profile->sources[i].host);
  overhead_free(&profile->overhead);
  addresses_free(profile->addresses);
  free(profile->program);
  free(profile->host);
  free(profile->cpu);
  free(profile->compiler);
  free(profile->optimization);
  free(profile->wait_policy);
  free(profile->settings);
  free(profile->warnings);
  free(profile->pipelines);
  free(profile->thread_tables);
  free(profile->sources);
  *profile = (struct profile){0};
}

struct profile_pipeline *profile_table_at(const struct profile *profile, size_t index) {
  if (index < profile->pipeline_count)
    return &profile->pipelines[index];
  index -= profile->pipeline_count;
  return index < profile->thread_table_count ? &profile->thread_tables[index] : NULL;
}

// The nearest-rank percentile: the shortest duration that `percent` of the runs do not exceed.
static uint64_t percentile_ns(const struct profile_pipeline *pipeline, uint64_t percent) {
  uint64_t runs = 0;
  for (size_t i = 0; i < pipeline->bucket_count; i++)
    runs += pipeline->buckets[i].runs;
  uint64_t rank = (runs / 100 * percent) + (((runs % 100 * percent) + 99) / 100);
  if (rank >= runs)
    return pipeline->max_ns;
  if (rank == 1)
    return pipeline->min_ns;

  const struct profile_bucket *bucket = pipeline->buckets;
  for (uint64_t seen = bucket->runs; seen < rank; seen += bucket->runs)
    bucket++;
  uint64_t middle_ns = histogram_middle_ns(bucket->index);
  if (middle_ns < pipeline->min_ns)
    return pipeline->min_ns;
  return middle_ns > pipeline->max_ns ? pipeline->max_ns : middle_ns;
}

void profile_derive(struct profile_pipeline *pipeline) {
  struct profile_row *rows = pipeline->rows;
  for (size_t i = 0; i < pipeline->row_count; i++)
    rows[i].total_ns = rows[i].self_ns;
  for (size_t i = pipeline->row_count; i-- > 1;)
    rows[rows[i].parent].total_ns += rows[i].total_ns;
  pipeline->p50_ns = percentile_ns(pipeline, 50);
  pipeline->p99_ns = percentile_ns(pipeline, 99);
}

static uint64_t saturating_sum(uint64_t a, uint64_t b) {
  return a > INT64_MAX || b > INT64_MAX - a ? INT64_MAX : a + b;
}

void profile_add_heap(struct profile_heap *sum, struct profile_heap more) {
  sum->allocations = saturating_sum(sum->allocations, more.allocations);
  sum->bytes = saturating_sum(sum->bytes, more.bytes);
  if (more.peak_bytes > sum->peak_bytes)
    sum->peak_bytes = more.peak_bytes;
}

void profile_add_counters(struct profile_counters *sum, const struct profile_counters *more) {
  for (int i = 0; i < COUNTERS; i++)
    sum->of[i] = saturating_sum(sum->of[i], more->of[i]);
}

bool profile_has_counters(const struct profile_counters *counters) {
  for (int i = 0; i < COUNTERS; i++)
    if (counters->of[i])
      return true;
  return false;
}

bool profile_offloads(const struct profile_pipeline *pipeline) {
  for (int i = 0; i < OFFLOAD_OPERATIONS; i++)
    if (pipeline->offload[i].calls || pipeline->offload[i].ns)
      return true;
  return false;
}

uint64_t profile_host_ns(const struct profile_pipeline *pipeline) {
  uint64_t left_ns = pipeline->wall_ns;
  for (int i = 0; i < OFFLOAD_OPERATIONS; i++)
    left_ns -= pipeline->offload[i].ns < left_ns ? pipeline->offload[i].ns : left_ns;
  return left_ns;
}

static int compare_kernels(const void *left, const void *right) {
  const struct profile_kernel *a = left;
  const struct profile_kernel *b = right;
  if (a->device_ns != b->device_ns)
    return a->device_ns > b->device_ns ? -1 : 1;
  int order = strcmp(a->name, b->name);
  return order ? order : strcmp(a->device, b->device);
}

void profile_sort_kernels(struct profile_pipeline *pipeline) {
  if (pipeline->kernel_count)
    qsort(pipeline->kernels, pipeline->kernel_count, sizeof *pipeline->kernels, compare_kernels);
}
