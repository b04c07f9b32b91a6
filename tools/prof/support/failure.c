#include "support/failure.h"

#include "model/text.h"
#include "support/command.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

__attribute__((format(printf, 1, 0))) static void put_message(const char *format, va_list values) {
  char message[8192];
  vsnprintf(message, sizeof message, format, values);
  fflush(stdout);
  fputs("prof: ", stderr);
  text_put(stderr, message, SIZE_MAX);
  fputc('\n', stderr);
}

void complain(const char *format, ...) {
  va_list values;
  va_start(values, format);
  put_message(format, values);
  va_end(values);
}

void fail(const char *format, ...) {
  va_list values;
  va_start(values, format);
  put_message(format, values);
  va_end(values);
  exit(STATUS_ERROR);
}

void *must(void *allocated) {
  if (!allocated)
    fail("out of memory");
  return allocated;
}

char *must_format(const char *format, ...) {
  char *text = NULL;
  va_list values;
  va_start(values, format);
  int length = vasprintf(&text, format, values);
  va_end(values);
  return must(length < 0 ? NULL : text);
}

void *must_allocate(size_t count, size_t size) {
  return must(calloc(count ? count : 1, size));
}

char *must_copy(const char *text) {
  return text ? must(strdup(text)) : NULL;
}

// The capacity is the next power of two, so it need not be stored.
void *must_extend(void *array, size_t count, size_t size) {
  if ((count & (count - 1)) == 0)
    array = must(reallocarray(array, count ? 2 * count : 1, size));
  memset((char *)array + (count * size), 0, size);
  return array;
}
