#include "support/file_kind.h"

#include "model/log_format.h"
#include "support/failure.h"

#include <regex.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#if PROF_HAS_Z
#include <zlib.h>
#endif

// A tool that sorts keys may move "format" this far into a file.
enum { EXAMINED_BYTES = 1 << 20 };

const char *const file_kind_names[FILE_KINDS] = {[FILE_OTHER] = "another kind of file",
                                                 [FILE_PROFILE] = "a profile",
                                                 [FILE_LOG] = "an event log",
                                                 [FILE_MODEL] = "a model",
                                                 [FILE_MACHINE] = "a machine file"};

static bool has_line(const char *text, const char *pattern) {
  regex_t compiled;
  if (regcomp(&compiled, pattern, REG_EXTENDED | REG_ICASE | REG_NEWLINE | REG_NOSUB) != 0)
    fail("out of memory");
  bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
  regfree(&compiled);
  return found;
}

// A user's setting may be called "format" too, so the first value that is one of ours decides.
static enum file_kind kind_of_json(const char *text) {
  for (const char *at = text; (at = strstr(at, "\"format\""));) {
    at += strlen("\"format\"");
    at += strspn(at, " \t\r\n:");
    if (strncmp(at, "\"prof\"", strlen("\"prof\"")) == 0)
      return FILE_PROFILE;
    if (strncmp(at, "\"prof-", strlen("\"prof-")) == 0)
      return strncmp(at, "\"prof-model\"", strlen("\"prof-model\"")) == 0 ? FILE_MODEL : FILE_OTHER;
  }
  return FILE_OTHER;
}

static enum file_kind kind_of_text(const char *text) {
  text += strncmp(text, "\ufeff", 3) == 0 ? 3 : 0;
  text += strspn(text, " \t\r\n");
  if (*text == '{')
    return kind_of_json(text);
  if (strncmp(text, "<!DOCTYPE", strlen("<!DOCTYPE")) == 0) // a page may quote anything
    return FILE_OTHER;
  const char *run = strstr(text, "[>>]");
  if (run && (strstr(run, "[::]") || strstr(run, "[<<]")))
    return FILE_LOG;
  bool is_machine = has_line(text, "(^|\r)[ \t]*version[ \t]*=") &&
                    has_line(text, "(^|\r)[ \t]*memory[ \t_-]+bandwidth[ \t]*=");
  return is_machine ? FILE_MACHINE : FILE_OTHER;
}

enum file_kind file_kind_of(const char *bytes, size_t size) {
  if (size >= LOG_MAGIC_BYTES && memcmp(bytes, LOG_MAGIC, LOG_MAGIC_BYTES) == 0)
    return FILE_LOG;
  char *text = must(strndup(bytes, size < EXAMINED_BYTES ? size : EXAMINED_BYTES));
  enum file_kind kind = kind_of_text(text);
  free(text);
  return kind;
}

static size_t read_start(const char *path, char *bytes) {
#if PROF_HAS_Z
  gzFile file = gzopen(path, "rb");
  size_t size = file ? gzfread(bytes, 1, EXAMINED_BYTES, file) : 0;
  gzclose(file);
#else
  FILE *file = fopen(path, "r");
  size_t size = file ? fread(bytes, 1, EXAMINED_BYTES, file) : 0;
  if (file)
    fclose(file);
#endif
  return size;
}

enum file_kind file_kind_at(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return FILE_OTHER;
  char *bytes = must_allocate(EXAMINED_BYTES, 1);
  enum file_kind kind = file_kind_of(bytes, read_start(path, bytes));
  free(bytes);
  return kind;
}
