// Typed access to a profile's JSON. A field that is wrong gives a harmless value and records an
// error, of which the first is kept, so callers check once at the end of a step.
#ifndef PROF_FIELDS_H
#define PROF_FIELDS_H

#include "support/failure.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

struct reading {
  char *error; // from malloc; null while all is well
  // Where the reader is: pipelines[pipeline].list[element]. Each part may be absent.
  const char *tables; // the outer list, where it is not "pipelines"
  long pipeline;      // -1 outside any
  const char *list;
  size_t element;
};

enum presence { OPTIONAL, REQUIRED };

PRINTF_LIKE(2) void reading_refuse(struct reading *reading, const char *format, ...);

// Moves to an element of a list, which must be an object.
const json_t *reading_enter(struct reading *reading, const char *list, const json_t *array,
                            size_t element);

// Null counts as absent. Absent optional fields give null, 0, false or `otherwise`.
const json_t *field_of_type(struct reading *reading, const json_t *object, const char *key,
                            json_type type, enum presence presence);
char *field_text(struct reading *reading, const json_t *object, const char *key,
                 const char *otherwise); // a copy; with no `otherwise`, required
bool field_flag(struct reading *reading, const json_t *object, const char *key);
double field_number(struct reading *reading, const json_t *object, const char *key,
                    double otherwise);
int64_t field_integer(struct reading *reading, const json_t *object, const char *key, int64_t least,
                      int64_t most, int64_t otherwise);
uint64_t field_count(struct reading *reading, const json_t *object, const char *key,
                     enum presence presence);

// Adds to a sum that must stay within 63 bits.
void reading_add(struct reading *reading, uint64_t *sum, uint64_t more, const char *key);

#endif
