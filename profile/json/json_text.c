#include "json/json_text.h"

#include "model/text.h"

#include <float.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>

// Bytes that are not UTF-8 become U+FFFD. Control characters are escaped, DEL and the C1 set too,
// so the file is safe to print on a terminal.
void json_put_characters(FILE *stream, const char *text) {
  const char *pending = text;
  while (*text) {
    uint32_t code = 0;
    size_t length = text_decode(text, &code);
    bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    if (length && !control && code != '"' && code != '\\') {
      text += length;
      continue;
    }
    fwrite(pending, 1, (size_t)(text - pending), stream);
    if (length && !control)
      fprintf(stream, "\\%c", *text);
    else
      fprintf(stream, "\\u%04x", length ? code : 0xfffd);
    text += length ? length : 1;
    pending = text;
  }
  fputs(pending, stream);
}

void json_put_string(FILE *stream, const char *text) {
  fputc('"', stream);
  json_put_characters(stream, text ? text : "");
  fputc('"', stream);
}

void json_put_text(FILE *stream, const char *key, const char *text) {
  fprintf(stream, ", \"%s\": ", key);
  json_put_string(stream, text);
}

void json_put_integer(FILE *stream, const char *key, int64_t value) {
  fprintf(stream, ", \"%s\": %" PRId64, key, value);
}

int64_t json_saturate(uint64_t value) {
  return value > INT64_MAX ? INT64_MAX : (int64_t)value;
}

void json_put_count(FILE *stream, const char *key, uint64_t value) {
  json_put_integer(stream, key, json_saturate(value));
}

void json_put_double(FILE *stream, double value) {
  char digits[32] = "null";
  if (value >= -DBL_MAX && value <= DBL_MAX) {
    snprintf(digits, sizeof digits, "%.15g", value);
    if (strtod(digits, NULL) != value)
      snprintf(digits, sizeof digits, "%.17g", value);
  }
  fputs(digits, stream);
}

void json_put_number(FILE *stream, const char *key, double value) {
  fprintf(stream, ", \"%s\": ", key);
  json_put_double(stream, value);
}

void json_open_element(FILE *stream, size_t index, int indent, const char *key) {
  fprintf(stream, "%s\n%*s{\"%s\": ", index ? "," : "", indent, "", key);
}
