#include "merge/pipeline_sum.h"

#include "merge/metrics_sum.h"
#include "merge/slice_sum.h"
#include "model/confidence.h"
#include "model/histogram.h"
#include "model/rows.h"

#include <math.h>
#include <stdlib.h>

static void add(uint64_t *sum, uint64_t more) {
  if (more > INT64_MAX - *sum)
    fail("the merged figures do not fit in 63 bits");
  *sum += more;
}

static void add_fields(const struct field *schema, void *sum, const void *more) {
  if (!schema_add(schema, sum, more, 0))
    fail("the merged figures do not fit in 63 bits");
}

static struct profile_spread spread_of(uint64_t ns, struct profile_spread given,
                                       struct source_range sources) {
  if (sources.merged && given.max_ns)
    return given;
  ns /= sources.count;
  return (struct profile_spread){.min_ns = ns, .mean_ns = ns, .max_ns = ns};
}

static size_t find_row(struct pipeline_sum *sum, const struct profile_row *row, int32_t parent) {
  struct profile_pipeline *pipeline = &sum->pipeline;
  if (parent < 0 && pipeline->row_count)
    return 0; // roots match whatever they are called
  size_t index = catalog_add_row(&sum->rows, parent, row);
  if (index < pipeline->row_count)
    return index;
  sum->totals = must_extend(sum->totals, index, sizeof *sum->totals);
  pipeline->rows = must_extend(pipeline->rows, pipeline->row_count++, sizeof *pipeline->rows);
  pipeline->rows[index].parent = parent;
  if (!rows_copy_identity(&pipeline->rows[index], row))
    fail("out of memory");
  return index;
}

// Until the sum is finished, its rows' total_ns and spread hold those of the input being added.
// So rows of one input that share an identity are added together, and once.
static void add_rows(struct pipeline_sum *sum, const struct profile_pipeline *input,
                     struct source_range sources) {
  size_t *place = must_allocate(input->row_count, sizeof *place);
  for (size_t i = 0; i < input->row_count; i++) {
    const struct profile_row *from = &input->rows[i];
    place[i] = find_row(sum, from, i ? (int32_t)place[from->parent] : -1);
    struct profile_row *to = &sum->pipeline.rows[place[i]];
    add_fields(row_schema, to, from);
    to->total_ns += from->total_ns;
    to->spread = from->spread;
  }
  for (size_t i = 0; i < input->row_count; i++) {
    struct profile_row *row = &sum->pipeline.rows[place[i]];
    if (row->total_ns)
      moments_add(&sum->totals[place[i]], spread_of(row->total_ns, row->spread, sources),
                  sources.count, sources.first);
    row->total_ns = 0;
  }
  free(place);
}

// A profile without a histogram is taken to have all its runs at its median.
static void add_buckets(struct profile_pipeline *sum, const struct profile_pipeline *input) {
  struct profile_bucket median = {histogram_bucket(input->p50_ns), input->runs};
  const struct profile_bucket *more = input->bucket_count ? input->buckets : &median;
  size_t more_count = input->bucket_count ? input->bucket_count : input->runs > 0;
  struct profile_bucket *both = must_allocate(sum->bucket_count + more_count, sizeof *both);
  size_t count = 0;
  for (size_t i = 0, j = 0; i < sum->bucket_count || j < more_count; count++) {
    uint32_t ours = i < sum->bucket_count ? sum->buckets[i].index : UINT32_MAX;
    uint32_t theirs = j < more_count ? more[j].index : UINT32_MAX;
    both[count].index = ours < theirs ? ours : theirs;
    if (i < sum->bucket_count && ours <= theirs)
      add(&both[count].runs, sum->buckets[i++].runs);
    if (j < more_count && theirs <= ours)
      add(&both[count].runs, more[j++].runs);
  }
  free(sum->buckets);
  sum->buckets = both;
  sum->bucket_count = count;
}

static void add_parameter(struct pipeline_sum *sum, const struct profile_parameter *from) {
  struct profile_pipeline *pipeline = &sum->pipeline;
  size_t index = catalog_add(&sum->parameters, "%s" KEY_BREAK "%s", from->name,
                             from->text ? from->text : KEY_BREAK);
  if (index == pipeline->parameter_count) {
    pipeline->parameters =
        must_extend(pipeline->parameters, pipeline->parameter_count++, sizeof *from);
    pipeline->parameters[index] = *from;
    pipeline->parameters[index].name = must_copy(from->name);
    pipeline->parameters[index].text = must_copy(from->text);
    return;
  }
  struct profile_parameter *to = &pipeline->parameters[index];
  add(&to->runs, from->runs);
  to->minimum = fmin(to->minimum, from->minimum);
  to->maximum = fmax(to->maximum, from->maximum);
  if (to->runs)
    to->mean += (from->mean - to->mean) * (double)from->runs / (double)to->runs;
}

static void add_kernel(struct pipeline_sum *sum, const struct profile_kernel *from) {
  struct profile_pipeline *pipeline = &sum->pipeline;
  size_t index = catalog_add(&sum->kernels, "%s" KEY_BREAK "%s", from->name, from->device);
  if (index == pipeline->kernel_count) {
    pipeline->kernels = must_extend(pipeline->kernels, pipeline->kernel_count++, sizeof *from);
    pipeline->kernels[index].name = must_copy(from->name);
    pipeline->kernels[index].device = must_copy(from->device);
  }
  add(&pipeline->kernels[index].calls, from->calls);
  add(&pipeline->kernels[index].device_ns, from->device_ns);
}

static void add_counts(struct pipeline_sum *sum, const struct profile_pipeline *input) {
  metrics_merge(&sum->pipeline, &input->metrics);
  for (int i = 0; i < OFFLOAD_OPERATIONS; i++) {
    struct profile_operation *to = &sum->pipeline.offload[i];
    add(&to->calls, input->offload[i].calls);
    add(&to->ns, input->offload[i].ns);
    add(&to->bytes, input->offload[i].bytes);
  }
  for (size_t i = 0; i < input->kernel_count; i++)
    add_kernel(sum, &input->kernels[i]);
}

static void add_runs(struct pipeline_sum *sum, const struct profile_pipeline *input) {
  struct profile_pipeline *to = &sum->pipeline;
  uint64_t min_ns = input->max_ns ? input->min_ns : input->p50_ns;
  uint64_t max_ns = input->max_ns ? input->max_ns : input->p99_ns;
  if (!to->runs || min_ns < to->min_ns)
    to->min_ns = min_ns;
  if (max_ns > to->max_ns)
    to->max_ns = max_ns;
  if (!input->thread_count || input->bucket_count)
    add_buckets(to, input);
  struct profile_spread run = {.mean_ns = input->wall_ns / input->runs,
                               .deviation_ns = input->run_deviation_ns};
  moments_add(&sum->run, run, input->source_count ? input->source_count : 1, 0);
}

void pipeline_sum_add(struct pipeline_sum *sum, const struct profile_pipeline *pipeline,
                      struct source_range sources) {
  struct profile_pipeline *to = &sum->pipeline;
  if (!to->name)
    to->name = must_copy(pipeline->name);
  to->process = pipeline->process;
  if (pipeline->runs)
    add_runs(sum, pipeline);
  add_fields(pipeline_schema, to, pipeline);
  if (confidence_samples(pipeline)) {
    double wall_ns = (double)pipeline->wall_ns;
    sum->weight_squares += wall_ns * wall_ns / (double)confidence_samples(pipeline);
  }
  moments_add(&sum->wall, spread_of(pipeline->wall_ns, pipeline->spread, sources), sources.count,
              sources.first);
  for (size_t i = 0; i < pipeline->parameter_count; i++)
    add_parameter(sum, &pipeline->parameters[i]);
  add_counts(sum, pipeline);
  slices_merge(&to->slices, pipeline->slices, sources.first);
  add_rows(sum, pipeline, sources);
}

struct profile_pipeline pipeline_sum_finish(struct pipeline_sum *sum, size_t source_count) {
  struct profile_pipeline pipeline = sum->pipeline;
  struct profile_row checked = {0};
  for (size_t i = 0; i < pipeline.row_count; i++) {
    add_fields(row_schema, &checked, &pipeline.rows[i]);
    pipeline.rows[i].spread = moments_spread(sum->totals[i], source_count);
  }
  profile_derive(&pipeline);
  profile_sort_kernels(&pipeline);
  pipeline.spread = moments_spread(sum->wall, source_count);
  pipeline.source_count = (uint32_t)sum->run.count;
  pipeline.run_deviation_ns = moments_spread(sum->run, sum->run.count).deviation_ns;

  // Kish's effective sample size: samples taken at different rates tell less than their number.
  double wall_ns = (double)pipeline.wall_ns;
  double effective = sum->weight_squares > 0 ? round(wall_ns * wall_ns / sum->weight_squares) : 0;
  pipeline.effective_samples =
      effective < (double)pipeline.samples ? (uint64_t)effective : pipeline.samples;

  catalog_free(&sum->rows);
  catalog_free(&sum->parameters);
  catalog_free(&sum->kernels);
  free(sum->totals);
  *sum = (struct pipeline_sum){0};
  return pipeline;
}
