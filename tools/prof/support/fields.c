#include "support/fields.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>

void reading_refuse(struct reading *reading, const char *format, ...) {
  if (reading->error)
    return;
  char problem[512];
  va_list values;
  va_start(values, format);
  vsnprintf(problem, sizeof problem, format, values);
  va_end(values);

  char pipeline[48] = "";
  char element[64] = "";
  if (reading->pipeline >= 0)
    snprintf(pipeline, sizeof pipeline, "%s[%ld]%s",
             reading->tables ? reading->tables : "pipelines", reading->pipeline,
             reading->list ? "." : ": ");
  if (reading->list)
    snprintf(element, sizeof element, "%s[%zu]: ", reading->list, reading->element);
  reading->error = must_format("%s%s%s", pipeline, element, problem);
}

const json_t *reading_enter(struct reading *reading, const char *list, const json_t *array,
                            size_t element) {
  reading->list = list;
  reading->element = element;
  const json_t *object = json_array_get(array, element);
  if (!json_is_object(object))
    reading_refuse(reading, "not an object");
  return object;
}

static const json_t *find(struct reading *reading, const json_t *object, const char *key,
                          enum presence presence) {
  const json_t *value = json_object_get(object, key);
  if (value && !json_is_null(value))
    return value;
  if (presence == REQUIRED)
    reading_refuse(reading, "\"%s\" is missing", key);
  return NULL;
}

const json_t *field_of_type(struct reading *reading, const json_t *object, const char *key,
                            json_type type, enum presence presence) {
  static const char *const names[] = {
      [JSON_OBJECT] = "an object", [JSON_ARRAY] = "an array", [JSON_STRING] = "a string"};
  const json_t *value = find(reading, object, key, presence);
  if (!value || json_typeof(value) == type)
    return value;
  reading_refuse(reading, "\"%s\" is not %s", key, names[type]);
  return NULL;
}

char *field_text(struct reading *reading, const json_t *object, const char *key,
                 const char *otherwise) {
  const json_t *value =
      field_of_type(reading, object, key, JSON_STRING, otherwise ? OPTIONAL : REQUIRED);
  if (value)
    return must_copy(json_string_value(value));
  return must_copy(otherwise ? otherwise : "");
}

bool field_flag(struct reading *reading, const json_t *object, const char *key) {
  const json_t *value = find(reading, object, key, OPTIONAL);
  if (value && !json_is_boolean(value))
    reading_refuse(reading, "\"%s\" is neither true nor false", key);
  return json_is_true(value);
}

double field_number(struct reading *reading, const json_t *object, const char *key,
                    double otherwise) {
  const json_t *value = find(reading, object, key, OPTIONAL);
  if (value && !json_is_number(value))
    reading_refuse(reading, "\"%s\" is not a number", key);
  return json_is_number(value) ? json_number_value(value) : otherwise;
}

// Tools that hold numbers as doubles write 1e9 or 5.0, and a script that scales times leaves
// fractions, so those are rounded.
int64_t field_integer(struct reading *reading, const json_t *object, const char *key, int64_t least,
                      int64_t most, int64_t otherwise) {
  const json_t *value = find(reading, object, key, OPTIONAL);
  if (!value)
    return otherwise;
  double real = json_real_value(value);
  if (json_is_number(value) && fabs(real) < 0x1p63) {
    int64_t integer = json_is_real(value) ? llround(real) : json_integer_value(value);
    if (integer >= least && integer <= most)
      return integer;
  }
  reading_refuse(reading, "\"%s\" is not a number from %" PRId64 " to %" PRId64, key, least, most);
  return otherwise;
}

uint64_t field_count(struct reading *reading, const json_t *object, const char *key,
                     enum presence presence) {
  if (presence == REQUIRED && !find(reading, object, key, presence))
    return 0;
  return (uint64_t)field_integer(reading, object, key, 0, INT64_MAX, 0);
}

void reading_add(struct reading *reading, uint64_t *sum, uint64_t more, const char *key) {
  if (more > INT64_MAX - *sum)
    reading_refuse(reading, "the sum of \"%s\" does not fit in 63 bits", key);
  else
    *sum += more;
}
