#include "model/schema.h"

#include "model/profile.h"

#define ROW(member, key, part, rules) {key, offsetof(struct profile_row, member), part, rules},
#define ROW_HEAP(member, key, part, rules) ROW(heap.member, key, part, rules)
#define ROW_COUNTER(member, key, part, rules) ROW(counters.of[member], key, part, rules)
const struct field row_schema[] = {ROW_FIELDS(ROW) ROW_FLAGS(ROW) HEAP_FIELDS(ROW_HEAP)
                                       COUNTER_FIELDS(ROW_COUNTER){0}};

#define PIPELINE(member, key, part, rules)                                                         \
  {key, offsetof(struct profile_pipeline, member), part, rules},
#define PIPELINE_HEAP(member, key, part, rules) PIPELINE(heap.member, key, part, rules)
// clang-format off
const struct field pipeline_schema[] = {
    PIPELINE_FIELDS(PIPELINE)
    HEAP_FIELDS(PIPELINE_HEAP)
    PIPELINE(round_trips.calls, "calls", PART_ROUND_TRIPS, RULE_SUM)
    PIPELINE(round_trips.bytes, "bytes", PART_ROUND_TRIPS, RULE_SUM)
    {0}};
// clang-format on

#define USAGE(member, key, part, rules) {key, offsetof(struct profile_usage, member), part, rules},
const struct field usage_schema[] = {USAGE_FIELDS(USAGE){0}};

const char *schema_object_of(const struct field *field) {
  static const char *const objects[] = {[PART_CPU] = "cpu",
                                        [PART_HEAP] = "heap",
                                        [PART_ROUND_TRIPS] = "round_trips",
                                        [PART_USAGE] = "usage"};
  return objects[field->part];
}

static bool is_added(const struct field *field, unsigned skipped) {
  return field->rules & (RULE_SUM | RULE_COUNT | RULE_MAX) && !(field->rules & skipped);
}

bool schema_add(const struct field *schema, void *sum, const void *more, unsigned skipped) {
  bool fits = true;
  for (const struct field *field = schema; field->key; field++) {
    uint64_t held = schema_get(sum, field);
    uint64_t value = schema_get(more, field);
    if (!is_added(field, skipped))
      continue;
    if (field->rules & RULE_MAX) {
      schema_set(sum, field, value > held ? value : held);
    } else if (held > INT64_MAX || value > INT64_MAX - held) {
      schema_set(sum, field, INT64_MAX);
      fits &= !(field->rules & RULE_SUM);
    } else {
      schema_set(sum, field, held + value);
    }
  }
  return fits;
}

void schema_clear(const struct field *schema, void *record, unsigned skipped) {
  for (const struct field *field = schema; field->key; field++)
    if (is_added(field, skipped))
      schema_set(record, field, 0);
}
