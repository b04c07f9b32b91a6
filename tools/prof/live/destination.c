#include "live/destination.h"

#include "support/failure.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static enum destination find_word(const char *variable, const char *text) {
  static const struct {
    const char *word;
    enum destination destination;
  } words[] = {{"", DESTINATION_UNSET},        {"off", DESTINATION_OFF},
               {"none", DESTINATION_OFF},      {"-", DESTINATION_STDOUT},
               {"stdout", DESTINATION_STDOUT}, {"/dev/stdout", DESTINATION_STDOUT},
               {"stderr", DESTINATION_STDERR}, {"/dev/stderr", DESTINATION_STDERR}};
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    if (strcasecmp(text, words[i].word) == 0)
      return words[i].destination;
  bool is_off = strcmp(text, "0") == 0 && strcmp(variable, "PROF_OUTPUT") != 0;
  return is_off ? DESTINATION_OFF : DESTINATION_FILE;
}

enum destination destination_parse(const char *variable, const char *value, char **pattern) {
  if (!value)
    return DESTINATION_UNSET;
  while (isspace((unsigned char)*value))
    value++;
  size_t length = strlen(value);
  while (length && isspace((unsigned char)value[length - 1]))
    length--;
  char *text = must(strndup(value, length));
  enum destination destination = find_word(variable, text);
  if (destination == DESTINATION_FILE)
    *pattern = text;
  else
    free(text);
  return destination;
}

static bool is_stdout(const char *variable) {
  char *pattern = NULL;
  enum destination destination = destination_parse(variable, getenv(variable), &pattern);
  free(pattern);
  return destination == DESTINATION_STDOUT;
}

bool destination_needs_stdout(void) {
  return is_stdout("PROF_REPORT") || is_stdout("PROF_OUTPUT");
}

static bool has_field(const char *pattern, char field) {
  for (; (pattern = strchr(pattern, '%')) && pattern[1]; pattern += 2)
    if (pattern[1] == field)
      return true;
  return false;
}

static void expand(FILE *path, const char *at, const char *end, const struct profile *profile) {
  for (; at < end; at++) {
    int field = *at == '%' && at + 1 < end && strchr("phr%", at[1]) ? *++at : 0;
    if (field == 'h')
      for (const char *c = profile->host; *c; c++)
        fputc(*c == '/' ? '_' : *c, path);
    else if (field == 'p')
      fprintf(path, "%" PRId64, profile->pid);
    else if (field == 'r')
      fprintf(path, "%" PRId64, profile->rank < 0 ? 0 : profile->rank);
    else
      fputc(*at, path);
  }
}

// Ranks that would share a path are tagged before its extension: app.rank3.json.
char *destination_path(const char *pattern, const struct profile *profile) {
  const char *end = pattern + strlen(pattern);
  const char *extension = strrchr(pattern, '.');
  if (!extension || extension == pattern || extension[-1] == '/' || strchr(extension, '/'))
    extension = end;
  struct stat status;
  bool is_special = stat(pattern, &status) == 0 && !S_ISREG(status.st_mode);
  bool is_unique = has_field(pattern, 'r') || (has_field(pattern, 'p') && has_field(pattern, 'h'));
  char *text = NULL;
  size_t length = 0;
  FILE *path = must(open_memstream(&text, &length));
  expand(path, pattern, extension, profile);
  if (profile->rank > 0 && !is_unique && !is_special)
    fprintf(path, ".rank%" PRId64, profile->rank);
  expand(path, extension, end, profile);
  return must(fclose(path) == 0 ? text : NULL);
}
