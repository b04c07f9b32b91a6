#include "read/overhead.h"

#include <stdlib.h>
#include <string.h>

enum { HASH_DIGITS = 16 };

static void read_tokens(struct reading *reading, const json_t *section,
                        struct profile_overhead *overhead) {
  const json_t *array = field_of_type(reading, section, "tokens", JSON_ARRAY, OPTIONAL);
  overhead->tokens = must_allocate(json_array_size(array), sizeof *overhead->tokens);
  for (size_t i = 0; !reading->error && i < json_array_size(array); i++) {
    const json_t *object = reading_enter(reading, "overhead.tokens", array, i);
    overhead->tokens[overhead->token_count++] =
        (struct overhead_token){field_text(reading, object, "name", NULL),
                                field_count(reading, object, "entries", OPTIONAL),
                                field_count(reading, object, "cost_ns", REQUIRED)};
  }
  reading->list = NULL;
}

static void read_dropped(struct reading *reading, const json_t *section,
                         struct profile_overhead *overhead) {
  const json_t *array = field_of_type(reading, section, "dropped", JSON_ARRAY, OPTIONAL);
  overhead->dropped = must_allocate(json_array_size(array), sizeof *overhead->dropped);
  for (size_t i = 0; !reading->error && i < json_array_size(array); i++) {
    const char *text = json_string_value(json_array_get(array, i));
    if (text && strspn(text, "0123456789abcdefABCDEF") == HASH_DIGITS && !text[HASH_DIGITS])
      overhead->dropped[overhead->dropped_count++] = strtoull(text, NULL, 16);
    else
      reading_refuse(reading, "overhead.dropped[%zu] is not %d hexadecimal digits", i, HASH_DIGITS);
  }
}

void overhead_read(struct reading *reading, const json_t *root, struct profile_overhead *overhead) {
  const json_t *section = field_of_type(reading, root, "overhead", JSON_OBJECT, OPTIONAL);
  overhead->cpu_ns = field_count(reading, section, "cpu_ns", OPTIONAL);
  overhead->invocation_ns = field_count(reading, section, "invocation_ns", OPTIONAL);
  overhead->sampler_ns = field_count(reading, section, "sampler_ns", OPTIONAL);
  overhead->other_ns = field_count(reading, section, "other_ns", OPTIONAL);
  read_tokens(reading, section, overhead);
  read_dropped(reading, section, overhead);
  if (!reading->error)
    overhead_tidy(overhead);
}
