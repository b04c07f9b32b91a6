// Output streams, as libc's own come from the program's malloc. Text gathers in memory, and a
// stream on a descriptor writes it at fflush and fclose. Any other FILE is the program's, such as
// the one given to prof_report, and is passed on.
#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/libc/own.h"
#include "base/platform.h"

DECLARE_HOST(fclose);
DECLARE_HOST(ferror);
DECLARE_HOST(fflush);
DECLARE_HOST(fileno);
DECLARE_HOST(fwrite);
DECLARE_HOST(vfprintf);

enum { MAGIC = 0x70726f66 }; // where glibc's FILE has flags that begin with 0xfbad

struct stream {
  int magic;
  int descriptor; // -1 in memory
  bool has_failed;
  char *text;
  size_t length, room;
  char **text_out;
  size_t *length_out;
};

static struct stream *own(FILE *file) {
  struct stream *stream = (struct stream *)file;
  return stream->magic == MAGIC ? stream : NULL;
}

static FILE *open_stream(int descriptor, char **text_out, size_t *length_out) {
  struct stream *stream = malloc(sizeof *stream);
  if (stream)
    *stream = (struct stream){MAGIC, descriptor, .text_out = text_out, .length_out = length_out};
  return (FILE *)stream;
}

FILE *OWN(open_memstream)(char **text, size_t *length) {
  return open_stream(-1, text, length);
}

FILE *OWN(fdopen)(int descriptor, const char *mode) {
  errno = EINVAL;
  return *mode == 'r' ? NULL : open_stream(descriptor, NULL, NULL);
}

// Makes room for that many bytes and a terminator, and returns where they go.
static char *reserve(struct stream *stream, size_t bytes) {
  if (stream->length + bytes >= stream->room) {
    size_t room = (2 * stream->room) + bytes + 200;
    char *text = realloc(stream->text, room);
    stream->has_failed |= !text;
    if (!text)
      return NULL;
    stream->text = text;
    stream->room = room;
  }
  return stream->text + stream->length;
}

size_t OWN(fwrite)(const void *items, size_t size, size_t count, FILE *file) {
  struct stream *stream = own(file);
  if (!stream)
    return HOST(fwrite)(items, size, count, file);
  char *end = reserve(stream, size * count);
  if (!end)
    return 0;
  memcpy(end, items, size * count);
  stream->length += size * count;
  return count;
}

int OWN(fputs)(const char *text, FILE *file) {
  size_t length = strlen(text);
  return OWN(fwrite)(text, 1, length, file) == length ? 1 : EOF;
}

int OWN(fputc)(int character, FILE *file) {
  unsigned char byte = (unsigned char)character;
  return OWN(fwrite)(&byte, 1, 1, file) ? byte : EOF;
}

int OWN(putc)(int character, FILE *file) {
  return OWN(fputc)(character, file);
}

int OWN(vfprintf)(FILE *file, const char *format, va_list arguments) {
  struct stream *stream = own(file);
  if (!stream)
    return HOST(vfprintf)(file, format, arguments);
  for (int length = 0; length >= 0 && reserve(stream, (size_t)length);) {
    size_t room = stream->room - stream->length;
    va_list copy;
    va_copy(copy, arguments);
    length = vsnprintf(stream->text + stream->length, room, format, copy);
    va_end(copy);
    if ((size_t)length < room) {
      stream->length += (size_t)length;
      return length;
    }
  }
  stream->has_failed = true;
  return -1;
}

int OWN(fprintf)(FILE *file, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = OWN(vfprintf)(file, format, arguments);
  va_end(arguments);
  return length;
}

int OWN(vasprintf)(char **text, const char *format, va_list arguments) {
  struct stream stream = {.magic = MAGIC};
  int length = OWN(vfprintf)((FILE *)&stream, format, arguments);
  if (length < 0)
    free(stream.text);
  else
    *text = stream.text;
  return length;
}

int OWN(asprintf)(char **text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = OWN(vasprintf)(text, format, arguments);
  va_end(arguments);
  return length;
}

// An event loop, the program's or its parent's, may have made a pipe or terminal non-blocking. When
// that is full, its reader gets a few seconds to take some more.
static ssize_t write_patiently(int descriptor, const char *bytes, size_t size) {
  enum { PAUSE_NS = 1000 * 1000, MOST_PAUSES = 3000 };
  uint32_t unchanging = 0;
  for (int pauses = 0;; pauses++) {
    ssize_t count = write(descriptor, bytes, size);
    if (count >= 0 || errno != EAGAIN || pauses == MOST_PAUSES)
      return count;
    platform_sleep(&unchanging, 0, platform_clock_ns(CLOCK_MONOTONIC) + PAUSE_NS);
  }
}

static void drain(struct stream *stream) {
  for (size_t done = 0; done < stream->length && !stream->has_failed;) {
    ssize_t count = write_patiently(stream->descriptor, stream->text + done, stream->length - done);
    stream->has_failed = count == 0 || (count < 0 && errno != EINTR);
    done += count > 0 ? (size_t)count : 0;
  }
  stream->length = 0;
}

int OWN(fflush)(FILE *file) {
  struct stream *stream = file ? own(file) : NULL;
  if (!stream)
    return HOST(fflush)(file);
  if (stream->descriptor >= 0) {
    drain(stream);
  } else {
    if (reserve(stream, 0))
      stream->text[stream->length] = '\0';
    *stream->text_out = stream->text;
    *stream->length_out = stream->length;
  }
  return stream->has_failed ? EOF : 0;
}

int OWN(fclose)(FILE *file) {
  struct stream *stream = own(file);
  if (!stream)
    return HOST(fclose)(file);
  int result = OWN(fflush)(file);
  if (stream->descriptor >= 0) {
    result = close(stream->descriptor) == 0 ? result : EOF;
    free(stream->text);
  }
  free(stream);
  return result;
}

int OWN(ferror)(FILE *file) {
  return own(file) ? own(file)->has_failed : HOST(ferror)(file);
}

int OWN(fileno)(FILE *file) {
  return own(file) ? own(file)->descriptor : HOST(fileno)(file);
}
