// The pieces of JSON, for code that may use libc alone. They expect the C locale.
#ifndef PROF_JSON_TEXT_H
#define PROF_JSON_TEXT_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

// The inside of a string, and a whole one. Null is the empty string.
void json_put_characters(FILE *stream, const char *text);
void json_put_string(FILE *stream, const char *text);

// JSON has no infinities and no NaN: they become null.
void json_put_double(FILE *stream, double value);

// Many readers refuse integers past 63 bits.
int64_t json_saturate(uint64_t value);

// Each writes a field that follows an earlier field of the same object.
void json_put_text(FILE *stream, const char *key, const char *text);
void json_put_integer(FILE *stream, const char *key, int64_t value);
void json_put_count(FILE *stream, const char *key, uint64_t value);
void json_put_number(FILE *stream, const char *key, double value);

// Opens element `index` of an array of objects on a line of its own, up to its first value.
void json_open_element(FILE *stream, size_t index, int indent, const char *key);

#endif
