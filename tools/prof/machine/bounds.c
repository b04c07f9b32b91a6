#include "machine/bounds.h"

#include "machine/work.h"
#include "support/document.h"
#include "support/failure.h"

#include <math.h>
#include <stdlib.h>

// A row's time is sampled and a roof is measured, so a row may be this far over and still under it.
#define LEEWAY 1.15

enum level bounds_level(const struct machine *machine, double byte_rate, double threads) {
  enum level level = LEVEL_MEMORY;
  for (int faster = LEVEL_MEMORY - 1; faster >= 0; faster--) {
    double roof = machine_supply(machine->bandwidth[level], threads);
    if (byte_rate > LEEWAY * roof && machine_supply(machine->bandwidth[faster], threads) > roof)
      level = (enum level)faster;
  }
  return level;
}

static struct bound bound_of(const struct machine *machine, const struct profile_pipeline *pipeline,
                             const struct profile_row *row, int level) {
  double seconds = (double)row->self_ns * 1e-9;
  double flops = (double)row->counters.of[COUNTER_FLOPS];
  double bytes = work_bytes(&row->counters);
  struct bound bound = {.row = row,
                        .threads = work_threads(pipeline, row),
                        .intensity = bytes > 0 ? flops / bytes : INFINITY,
                        .flop_rate = flops / seconds,
                        .byte_rate = bytes / seconds};
  bound.level =
      level < 0 ? bounds_level(machine, bound.byte_rate, bound.threads) : (enum level)level;
  bound.byte_roof = machine_supply(machine->bandwidth[bound.level], bound.threads);
  double flop_seconds = machine_flop_seconds(machine, &row->counters, SINGLE, bound.threads) +
                        machine_flop_seconds(machine, &row->counters, DOUBLE, bound.threads);
  bound.flop_roof = flops > 0 ? flops / flop_seconds : 0;
  bound.is_compute = flop_seconds > bytes / bound.byte_roof;
  bound.share = fmax(flop_seconds, bytes / bound.byte_roof) / seconds;
  return bound;
}

static int by_self_time(const void *left, const void *right) {
  const struct profile_row *a = ((const struct bound *)left)->row;
  const struct profile_row *b = ((const struct bound *)right)->row;
  if (a->self_ns != b->self_ns)
    return a->self_ns > b->self_ns ? -1 : 1;
  return (a > b) - (a < b);
}

struct bound *bounds_find(const struct machine *machine, const struct profile_pipeline *pipeline,
                          int level, size_t *count) {
  struct bound *bounds = must_allocate(pipeline->row_count, sizeof *bounds);
  *count = 0;
  for (const struct profile_row *row = pipeline->rows; row < pipeline->rows + pipeline->row_count;
       row++)
    if (row->self_ns && work_is_counted(&row->counters))
      bounds[(*count)++] = bound_of(machine, pipeline, row, level);
  qsort(bounds, *count, sizeof *bounds, by_self_time);
  return bounds;
}

static json_t *describe_bound(const struct profile_pipeline *pipeline, const struct bound *bound) {
  json_t *object = work_describe_row(pipeline, bound->row);
  document_set(object, "samples", json_integer((json_int_t)bound->row->samples));
  document_set(object, "threads", document_number(bound->threads));
  document_set(object, "intensity", document_number(bound->intensity));
  document_set(object, "flops_per_second", document_number(bound->flop_rate));
  document_set(object, "bytes_per_second", document_number(bound->byte_rate));
  document_set(object, "vector_share", document_number(work_vector_share(&bound->row->counters)));
  document_set(object, "bound", json_string(bound->is_compute ? "compute" : "memory"));
  document_set(object, "level", json_string(machine_level_names[bound->level]));
  document_set(object, "roof_flops_per_second", document_number(bound->flop_roof));
  document_set(object, "roof_bytes_per_second", document_number(bound->byte_roof));
  document_set(object, "percent_of_bound", document_number(100 * bound->share));
  return object;
}

json_t *bounds_describe(const struct machine *machine, const struct profile *profile, int level) {
  json_t *pipelines = must(json_array());
  for (size_t i = 0; i < profile->pipeline_count; i++) {
    const struct profile_pipeline *pipeline = &profile->pipelines[i];
    size_t count;
    struct bound *bounds = bounds_find(machine, pipeline, level, &count);
    json_t *rows = must(json_array());
    for (size_t j = 0; j < count; j++)
      document_append(rows, describe_bound(pipeline, &bounds[j]));
    free(bounds);
    json_t *object = work_describe_pipeline(profile, pipeline);
    document_set(object, "rows", rows);
    document_set(object, "uncounted", work_describe_uncounted(pipeline));
    document_append(pipelines, object);
  }
  return must(json_pack("{s:s, s:i, s:o, s:o}", "format", "prof-roofline", "version", 1, "machine",
                        machine_describe(machine), "pipelines", pipelines));
}
