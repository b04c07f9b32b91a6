// Reads one pipeline, and makes sure that its rows form a tree.
#include "model/histogram.h"
#include "read/metrics_section.h"
#include "read/reader.h"
#include "read/schema_reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct profile_spread read_spread(struct reading *reading, const json_t *owner,
                                         size_t source_count) {
  const json_t *object = field_of_type(reading, owner, "spread", JSON_OBJECT, OPTIONAL);
  if (!object || !source_count)
    return (struct profile_spread){0};
  return (struct profile_spread){
      .min_ns = field_count(reading, object, "min_ns", REQUIRED),
      .mean_ns = field_count(reading, object, "mean_ns", REQUIRED),
      .max_ns = field_count(reading, object, "max_ns", REQUIRED),
      .deviation_ns = field_count(reading, object, "deviation_ns", OPTIONAL),
      .slowest =
          (uint32_t)field_integer(reading, object, "slowest", 0, (int64_t)source_count - 1, 0)};
}

static struct profile_operation read_operation(struct reading *reading, const json_t *owner,
                                               const char *key) {
  const json_t *object = field_of_type(reading, owner, key, JSON_OBJECT, OPTIONAL);
  if (!object)
    return (struct profile_operation){0};
  return (struct profile_operation){field_count(reading, object, "calls", OPTIONAL),
                                    field_count(reading, object, "ns", OPTIONAL),
                                    field_count(reading, object, "bytes", OPTIONAL)};
}

static void read_offload(struct reading *reading, const json_t *owner,
                         struct profile_pipeline *pipeline) {
  const json_t *offload = field_of_type(reading, owner, "offload", JSON_OBJECT, OPTIONAL);
  for (int i = 0; offload && i < OFFLOAD_OPERATIONS; i++)
    pipeline->offload[i] = read_operation(reading, offload, profile_operation_names[i]);
}

static void read_kernels(struct reading *reading, const json_t *object,
                         struct profile_pipeline *pipeline) {
  const json_t *array = field_of_type(reading, object, "kernels", JSON_ARRAY, OPTIONAL);
  pipeline->kernels = must_allocate(json_array_size(array), sizeof *pipeline->kernels);
  struct profile_kernel sum = {0};
  for (size_t i = 0; !reading->error && i < json_array_size(array); i++) {
    const json_t *element = reading_enter(reading, "kernels", array, i);
    struct profile_kernel *kernel = &pipeline->kernels[pipeline->kernel_count++];
    kernel->name = field_text(reading, element, "name", NULL);
    kernel->device = field_text(reading, element, "device", "");
    kernel->calls = field_count(reading, element, "calls", OPTIONAL);
    kernel->device_ns = field_count(reading, element, "device_ns", OPTIONAL);
    reading_add(reading, &sum.calls, kernel->calls, "calls");
    reading_add(reading, &sum.device_ns, kernel->device_ns, "device_ns");
  }
  reading->list = NULL;
  if (!reading->error)
    profile_sort_kernels(pipeline);
}

static enum row_kind read_kind(struct reading *reading, const json_t *object) {
  const json_t *value = field_of_type(reading, object, "kind", JSON_STRING, OPTIONAL);
  if (!value)
    return ROW_FUNCTION;
  for (int kind = 0; kind < ROW_KINDS; kind++)
    if (strcmp(json_string_value(value), profile_kind_names[kind]) == 0)
      return (enum row_kind)kind;
  reading_refuse(reading, "unknown kind \"%.60s\"", json_string_value(value));
  return ROW_FUNCTION;
}

static struct profile_row read_row(struct reading *reading, const json_t *object, size_t row_count,
                                   size_t source_count) {
  struct profile_row row = {.name = field_text(reading, object, "name", NULL)};
  row.symbol = field_text(reading, object, "symbol", row.name);
  if (field_of_type(reading, object, "file", JSON_STRING, OPTIONAL))
    row.file = field_text(reading, object, "file", NULL);
  row.line = (uint32_t)field_integer(reading, object, "line", 0, UINT32_MAX, 0);
  row.kind = read_kind(reading, object);
  row.parent = (int32_t)field_integer(reading, object, "parent", -1, (int64_t)row_count - 1, -1);
  if (field_of_type(reading, object, "signature", JSON_STRING, OPTIONAL))
    row.signature = field_text(reading, object, "signature", NULL);
  schema_read(reading, object, row_schema, &row);
  if (!json_is_number(json_object_get(object, "thread_ns")))
    row.thread_ns = row.self_ns;
  row.spread = read_spread(reading, object, source_count);
  return row;
}

// Rows on their way into an order in which parents come first.
struct ordering {
  const struct profile_row *given;
  struct profile_row *ordered;
  size_t count; // of those ordered
  struct {
    enum { UNSEEN, CLIMBING, PLACED } state;
    int32_t below; // the row that the climb came from
    int32_t position, depth;
  } *marks;
};

// Climbs from a row to the first ancestor that is placed, then places the rows on the way back.
static void place_row(struct reading *reading, struct ordering *ordering, int32_t row) {
  int32_t below = -1;
  for (; row >= 0 && ordering->marks[row].state == UNSEEN; row = ordering->given[row].parent) {
    ordering->marks[row].state = CLIMBING;
    ordering->marks[row].below = below;
    below = row;
  }
  reading->element = (size_t)below;
  if (row >= 0 && ordering->marks[row].state == CLIMBING)
    reading_refuse(reading, "its parents form a cycle");
  if (row < 0 && ordering->count)
    reading_refuse(reading, "a second root: only one row may have no parent");
  for (; below >= 0 && !reading->error; row = below, below = ordering->marks[row].below) {
    ordering->marks[below].state = PLACED;
    ordering->marks[below].position = (int32_t)ordering->count;
    ordering->marks[below].depth = row < 0 ? 1 : ordering->marks[row].depth + 1;
    ordering->ordered[ordering->count] = ordering->given[below];
    ordering->ordered[ordering->count++].parent = row < 0 ? -1 : ordering->marks[row].position;
    reading->element = (size_t)below;
    if (ordering->marks[below].depth > READER_MAX_DEPTH)
      reading_refuse(reading, "deeper than the limit of %d rows", READER_MAX_DEPTH);
  }
}

static void order_rows(struct reading *reading, struct profile_pipeline *pipeline) {
  struct ordering ordering = {pipeline->rows,
                              must_allocate(pipeline->row_count, sizeof *ordering.ordered), 0,
                              must_allocate(pipeline->row_count, sizeof *ordering.marks)};
  for (size_t i = 0; !reading->error && i < pipeline->row_count; i++)
    place_row(reading, &ordering, (int32_t)i);
  if (!reading->error)
    memcpy(pipeline->rows, ordering.ordered, pipeline->row_count * sizeof *pipeline->rows);
  free(ordering.ordered);
  free(ordering.marks);
}

static void read_rows(struct reading *reading, const json_t *object, size_t source_count,
                      struct profile_pipeline *pipeline) {
  const json_t *array = field_of_type(reading, object, "rows", JSON_ARRAY, REQUIRED);
  size_t count = json_array_size(array);
  pipeline->rows = must_allocate(count, sizeof *pipeline->rows);
  struct profile_row sum = {0};
  for (size_t i = 0; !reading->error && i < count; i++) {
    struct profile_row *row = &pipeline->rows[pipeline->row_count++];
    *row = read_row(reading, reading_enter(reading, "rows", array, i), count, source_count);
    schema_check_sums(reading, row_schema, row, &sum);
  }
  if (!count)
    pipeline->rows[pipeline->row_count++] =
        (struct profile_row){.name = must_copy(pipeline->name),
                             .symbol = must_copy(pipeline->name),
                             .kind = ROW_UNSAMPLED,
                             .parent = -1,
                             .self_ns = pipeline->wall_ns};
  order_rows(reading, pipeline);
  reading->list = NULL;
}

static void read_histogram(struct reading *reading, const json_t *object,
                           struct profile_pipeline *pipeline) {
  const json_t *array = field_of_type(reading, object, "histogram", JSON_ARRAY, OPTIONAL);
  pipeline->buckets = must_allocate(json_array_size(array), sizeof *pipeline->buckets);
  struct profile_bucket *last = NULL;
  uint64_t all_runs = 0;
  for (size_t i = 0; !reading->error && i < json_array_size(array); i++) {
    const json_t *element = reading_enter(reading, "histogram", array, i);
    uint64_t from_ns = field_count(reading, element, "from_ns", REQUIRED);
    uint64_t to_ns = field_count(reading, element, "to_ns", REQUIRED);
    uint64_t runs = field_count(reading, element, "runs", REQUIRED);
    uint32_t index = histogram_bucket((from_ns + to_ns) / 2);
    reading_add(reading, &all_runs, runs, "runs");
    if (from_ns > to_ns || (last && index < last->index))
      reading_refuse(reading, "the buckets are not in ascending order");
    if (!runs)
      continue;
    if (!last || index != last->index)
      last = &pipeline->buckets[pipeline->bucket_count++];
    *last = (struct profile_bucket){index, last->runs + runs};
  }
  reading->list = NULL;
}

static void read_parameters(struct reading *reading, const json_t *object,
                            struct profile_pipeline *pipeline) {
  const json_t *array = field_of_type(reading, object, "parameters", JSON_ARRAY, OPTIONAL);
  pipeline->parameters = must_allocate(json_array_size(array), sizeof *pipeline->parameters);
  uint64_t all_runs = 0;
  for (size_t i = 0; !reading->error && i < json_array_size(array); i++) {
    const json_t *element = reading_enter(reading, "parameters", array, i);
    struct profile_parameter *parameter = &pipeline->parameters[pipeline->parameter_count++];
    parameter->name = field_text(reading, element, "name", NULL);
    parameter->runs = field_count(reading, element, "runs", OPTIONAL);
    reading_add(reading, &all_runs, parameter->runs, "runs");
    if (field_of_type(reading, element, "text", JSON_STRING, OPTIONAL))
      parameter->text = field_text(reading, element, "text", NULL);
    parameter->minimum = field_number(reading, element, "minimum", NAN);
    parameter->maximum = field_number(reading, element, "maximum", NAN);
    parameter->mean = field_number(reading, element, "mean", NAN);
  }
  reading->list = NULL;
}

void reader_parse_pipeline(struct reading *reading, const json_t *object, size_t source_count,
                           struct profile_pipeline *pipeline) {
  pipeline->name = field_text(reading, object, "name", NULL);
  pipeline->process = field_flag(reading, object, "process");
  schema_read(reading, object, pipeline_schema, pipeline);
  pipeline->thread_count = 0; // reader.c gives it to thread tables alone
  if (!json_is_number(json_object_get(object, "effective_samples")))
    pipeline->effective_samples = pipeline->samples;
  pipeline->source_count =
      (uint32_t)field_integer(reading, object, "sources", 0, (int64_t)source_count, 0);
  pipeline->run_deviation_ns = field_count(reading, object, "run_deviation_ns", OPTIONAL);
  pipeline->spread = read_spread(reading, object, source_count);
  read_offload(reading, object, pipeline);
  read_kernels(reading, object, pipeline);
  metrics_read(reading, object, &pipeline->metrics);
  read_histogram(reading, object, pipeline);
  read_parameters(reading, object, pipeline);
  read_rows(reading, object, source_count, pipeline);
  if (reading->error)
    return;
  profile_derive(pipeline);
  pipeline->p50_ns =
      (uint64_t)field_integer(reading, object, "p50_ns", 0, INT64_MAX, (int64_t)pipeline->p50_ns);
  pipeline->p99_ns =
      (uint64_t)field_integer(reading, object, "p99_ns", 0, INT64_MAX, (int64_t)pipeline->p99_ns);
}
