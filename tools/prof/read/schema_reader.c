#include "read/schema_reader.h"

void schema_read(struct reading *reading, const json_t *object, const struct field *schema,
                 void *record) {
  for (const struct field *field = schema; field->key; field++) {
    const char *part = schema_object_of(field);
    const json_t *owner =
        part ? field_of_type(reading, object, part, JSON_OBJECT, OPTIONAL) : object;
    if (field->part == PART_FLAG)
      schema_set(record, field, field_flag(reading, owner, field->key));
    else if (!(field->rules & RULE_UNREAD))
      schema_set(record, field,
                 field_count(reading, owner, field->key,
                             field->rules & RULE_REQUIRED ? REQUIRED : OPTIONAL));
  }
}

void schema_check_sums(struct reading *reading, const struct field *schema, const void *record,
                       void *sums) {
  for (const struct field *field = schema; field->key; field++) {
    uint64_t sum = schema_get(sums, field);
    if (field->rules & RULE_SUM)
      reading_add(reading, &sum, schema_get(record, field), field->key);
    schema_set(sums, field, sum);
  }
}
