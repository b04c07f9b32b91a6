// JSON that the command builds with Jansson.
#ifndef PROF_DOCUMENT_H
#define PROF_DOCUMENT_H

#include "model/profile.h"

#include <jansson.h>
#include <stdio.h>

// The profile as profile_write_json writes it, from malloc.
char *document_text(const struct profile *profile);

// The same as a value, with each table's "rows" empty.
json_t *document_outline(const struct profile *profile);

// These take over the value, and fail the command if it is null.
void document_set(json_t *object, const char *key, json_t *value);
void document_append(json_t *array, json_t *value);
void document_write(json_t *document, FILE *stream);

// Null, as JSON has it, where the value is not finite.
json_t *document_number(double value);

#endif
