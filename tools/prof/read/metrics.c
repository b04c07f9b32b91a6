#include "read/metrics_section.h"

#include <string.h>

static double read_amount(struct reading *reading, const json_t *object, const char *key) {
  double amount = field_number(reading, object, key, 0);
  if (amount >= 0 && amount <= LARGEST_AMOUNT)
    return amount;
  reading_refuse(reading, "\"%s\" is not a number from 0 to 1e100", key);
  return 0;
}

static struct profile_metric read_metric(struct reading *reading, const json_t *object) {
  struct profile_metric each = {.metric = field_text(reading, object, "metric", NULL)};
  each.name = field_text(reading, object, "name", "");
  each.unit = field_text(reading, object, "unit", "");
  each.reason = field_text(reading, object, "reason", "");
  if (!json_is_number(json_object_get(object, "total")))
    return each;
  const json_t *scope = field_of_type(reading, object, "scope", JSON_STRING, OPTIONAL);
  each.is_shared = scope && strcmp(json_string_value(scope), "shared") == 0;
  each.runs = (uint64_t)field_integer(reading, object, "runs", 1, INT64_MAX, 1);
  each.wall_ns = field_count(reading, object, "wall_ns", OPTIONAL);
  each.total = read_amount(reading, object, "total");
  each.maximum = read_amount(reading, object, "maximum");
  return each;
}

void metrics_read(struct reading *reading, const json_t *pipeline,
                  struct profile_metrics *metrics) {
  const json_t *array = field_of_type(reading, pipeline, "metrics", JSON_ARRAY, OPTIONAL);
  metrics->items = array ? must_allocate(json_array_size(array), sizeof *metrics->items) : NULL;
  struct profile_metric sum = {0};
  for (size_t i = 0; array && !reading->error && i < json_array_size(array); i++) {
    struct profile_metric *each = &metrics->items[metrics->count++];
    *each = read_metric(reading, reading_enter(reading, "metrics", array, i));
    reading_add(reading, &sum.runs, each->runs, "runs");
    reading_add(reading, &sum.wall_ns, each->wall_ns, "wall_ns");
    sum.total += each->total;
    if (sum.total > LARGEST_AMOUNT)
      reading_refuse(reading, "the sum of \"total\" is over 1e100");
  }
  reading->list = NULL;
}
