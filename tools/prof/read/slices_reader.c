#include "read/slices_reader.h"

#include "read/reader.h"
#include "read/schema_reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_GROUPS = 1 << 14, MOST_SLOWEST = 1000 };

// A list of slices. Any of them may be added up later, so their sums must fit.
struct list {
  const char *key;
  const json_t *array;
  size_t count;
  uint64_t bucket_runs;
  struct profile_pipeline sums;
  struct profile_row row_sums;
};

static struct list open_list(struct reading *reading, const json_t *owner, const char *key,
                             size_t most) {
  reading->list = NULL;
  const json_t *array = field_of_type(reading, owner, key, JSON_ARRAY, OPTIONAL);
  if (json_array_size(array) > most)
    reading_refuse(reading, "\"%s\" has more than the limit of %zu", key, most);
  return (struct list){
      .key = key, .array = array, .count = reading->error ? 0 : json_array_size(array)};
}

static void check_sums(struct reading *reading, struct list *list, struct profile_pipeline *slice) {
  schema_check_sums(reading, pipeline_schema, slice, &list->sums);
  reading_add(reading, &list->bucket_runs, slice->bucket_count ? 0 : slice->runs, "runs");
  for (size_t i = 0; i < slice->bucket_count; i++)
    reading_add(reading, &list->bucket_runs, slice->buckets[i].runs, "runs");
  for (size_t i = 0; i < slice->row_count; i++)
    schema_check_sums(reading, row_schema, &slice->rows[i], &list->row_sums);
}

// Returns the element's object, and leaves the reading there.
static const json_t *read_slice(struct reading *reading, struct list *list, size_t index,
                                struct profile_pipeline *slice) {
  const json_t *object = reading_enter(reading, list->key, list->array, index);
  struct reading inner = {.pipeline = -1};
  reader_parse_pipeline(&inner, object, 0, slice);
  if (inner.error)
    reading_refuse(reading, "%s", inner.error);
  free(inner.error);
  slice->process = false;
  check_sums(reading, list, slice);
  return object;
}

static void read_bands(struct reading *reading, const json_t *pipeline,
                       struct profile_slices *slices) {
  struct list list = open_list(reading, pipeline, "bands", BANDS);
  slices->bands = must_allocate(list.count, sizeof *slices->bands);
  for (size_t i = 0; !reading->error && i < list.count; i++) {
    struct profile_pipeline *band = &slices->bands[slices->band_count++];
    read_slice(reading, &list, i, band);
    if (!band->runs || band->min_ns > band->max_ns)
      reading_refuse(reading, "a band needs runs, and the shortest and longest of them");
    if (i && slices_band(band->min_ns) <= slices_band(band[-1].min_ns))
      reading_refuse(reading, "the bands are not in ascending order");
  }
}

static char *optional_text(struct reading *reading, const json_t *object, const char *key) {
  return must_copy(json_string_value(field_of_type(reading, object, key, JSON_STRING, OPTIONAL)));
}

static void read_values(struct reading *reading, const json_t *object,
                        struct profile_slow_run *run) {
  const json_t *array = field_of_type(reading, object, "parameters", JSON_ARRAY, OPTIONAL);
  run->parameters = must_allocate(json_array_size(array), sizeof *run->parameters);
  while (!reading->error && run->parameter_count < json_array_size(array)) {
    const json_t *element = json_array_get(array, run->parameter_count);
    struct profile_value *value = &run->parameters[run->parameter_count++];
    value->name = field_text(reading, element, "name", NULL);
    value->text = optional_text(reading, element, "text");
    value->number = field_number(reading, element, "number", NAN);
  }
}

static void read_slowest(struct reading *reading, const json_t *pipeline, size_t source_count,
                         struct profile_slices *slices) {
  struct list list = open_list(reading, pipeline, "slowest", MOST_SLOWEST);
  slices->slowest = must_allocate(list.count, sizeof *slices->slowest);
  int64_t last_source = source_count ? (int64_t)source_count - 1 : 0;
  for (size_t i = 0; !reading->error && i < list.count; i++) {
    const json_t *object = reading_enter(reading, list.key, list.array, i);
    struct profile_slow_run *run = &slices->slowest[slices->slowest_count++];
    run->wall_ns = field_count(reading, object, "wall_ns", REQUIRED);
    run->start_ns = field_count(reading, object, "start_ns", OPTIONAL);
    run->start_unix_us = field_count(reading, object, "start_unix_us", OPTIONAL);
    run->source = (uint32_t)field_integer(reading, object, "source", 0, last_source, 0);
    run->samples = field_count(reading, object, "samples", OPTIONAL);
    run->hottest = optional_text(reading, object, "hottest");
    run->hottest_symbol = optional_text(reading, object, "hottest_symbol");
    run->hottest_share = fmin(fmax(field_number(reading, object, "hottest_share", 0), 0), 1);
    read_values(reading, object, run);
  }
}

static void read_groups(struct reading *reading, const json_t *pipeline,
                        struct profile_slices *slices) {
  struct list list = open_list(reading, pipeline, "groups", MOST_GROUPS);
  slices->groups = must_allocate(list.count, sizeof *slices->groups);
  for (size_t i = 0; !reading->error && i < list.count; i++) {
    struct profile_group *group = &slices->groups[slices->group_count++];
    const json_t *object = read_slice(reading, &list, i, &group->slice);
    group->parameter = field_text(reading, object, "parameter", NULL);
    group->text = optional_text(reading, object, "text");
    group->minimum = field_number(reading, object, "minimum", NAN);
    group->maximum = field_number(reading, object, "maximum", group->minimum);
    group->shift = (uint32_t)field_integer(reading, object, "shift", 0, GROUP_MOST_SHIFT, 0);
    group->kind = isnan(group->minimum) ? GROUP_REST : GROUP_NUMBERS;
    if (group->text)
      group->kind = GROUP_TEXT;
  }
  if (!reading->error)
    slices_sort_groups(slices);
}

static void read_bin(struct reading *reading, const json_t *object, struct profile_bin *bin) {
  bin->from_ns = field_count(reading, object, "from_ns", OPTIONAL);
  bin->to_ns = field_count(reading, object, "to_ns", OPTIONAL);
  double energy_j = field_number(reading, object, "energy_j", NAN);
  if (energy_j < 0 || bin->from_ns > bin->to_ns)
    reading_refuse(reading, "its %s is negative", energy_j < 0 ? "energy" : "length");
  bin->measures.has_energy = !isnan(energy_j);
  bin->measures.energy_j = isnan(energy_j) ? 0 : energy_j;
  for (int i = 0; i < COUNTERS; i++)
    bin->measures.counters.of[i] = field_count(reading, object, profile_counter_names[i], OPTIONAL);
}

static void read_series(struct reading *reading, const json_t *pipeline,
                        struct profile_series *series) {
  reading->list = NULL;
  const json_t *object = field_of_type(reading, pipeline, "series", JSON_OBJECT, OPTIONAL);
  if (!object)
    return;
  char *unit = field_text(reading, object, "unit", NULL);
  series->is_by_runs = strcmp(unit, "runs") == 0;
  if (!series->is_by_runs && strcmp(unit, "ns") != 0)
    reading_refuse(reading, "the unit of its series is neither \"ns\" nor \"runs\"");
  free(unit);
  series->start = field_count(reading, object, "start", OPTIONAL);
  series->width = field_count(reading, object, "width", REQUIRED);
  struct list list = open_list(reading, object, "bins", SERIES_MOST_BINS);
  if (!series->width || list.count > (INT64_MAX - series->start) / 2 / series->width)
    reading_refuse(reading, "its series has bins of no width, or ends past the limit of 62 bits");
  series->bins = must_allocate(list.count, sizeof *series->bins);
  for (size_t i = 0; !reading->error && i < list.count; i++) {
    struct profile_bin *bin = &series->bins[series->bin_count++];
    read_bin(reading, read_slice(reading, &list, i, &bin->slice), bin);
  }
}

struct profile_slices *slices_read(struct reading *reading, const json_t *pipeline,
                                   size_t source_count) {
  struct profile_slices *slices = must_allocate(1, sizeof *slices);
  read_bands(reading, pipeline, slices);
  read_slowest(reading, pipeline, source_count, slices);
  read_groups(reading, pipeline, slices);
  read_series(reading, pipeline, &slices->series);
  reading->list = NULL;
  if (slices_at(slices, 0) || slices->slowest_count)
    return slices;
  slices_free(slices);
  return NULL;
}
