#include "option_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 1 << 20 };
static const char byte_order_mark[] = "\xEF\xBB\xBF";

// Does not ask for the size first, so that a pipe works too.
static const char *read_text(FILE *stream, char *text) {
  size_t size = fread(text, 1, MAX_FILE_BYTES + 1, stream);
  if (ferror(stream))
    return strerror(errno);
  if (size > MAX_FILE_BYTES)
    return "the file is larger than 1 MiB";
  if (memchr(text, '\0', size))
    return "the file is not UTF-8 text";
  text[size] = '\0';
  return NULL;
}

const char *option_file_open(struct option_file *file, const char *path) {
  *file = (struct option_file){.text = malloc(MAX_FILE_BYTES + 1)};
  if (!file->text)
    abort();
  FILE *stream = fopen(path, "rbe");
  if (!stream)
    return strerror(errno);
  const char *problem = read_text(stream, file->text);
  (void)fclose(stream);
  if (problem)
    return problem;
  size_t mark_size = strlen(byte_order_mark);
  file->rest = file->text + (strncmp(file->text, byte_order_mark, mark_size) == 0 ? mark_size : 0);
  return NULL;
}

static char *take_line(struct option_file *file) {
  char *line = file->rest;
  char *end = line + strcspn(line, "\r\n");
  file->rest = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
  *end = '\0';
  file->line++;
  return line;
}

// A # inside a word belongs to the word: paths may hold one.
static void cut_comment(char *line) {
  for (char *hash = strchr(line, '#'); hash; hash = strchr(hash + 1, '#')) {
    if (hash == line || hash[-1] == ' ' || hash[-1] == '\t') {
      *hash = '\0';
      return;
    }
  }
}

const char *option_file_next(struct option_file *file) {
  while (*file->rest) {
    char *line = take_line(file);
    cut_comment(line);
    if (line[strspn(line, " \t")])
      return line;
  }
  return NULL;
}

void option_file_close(struct option_file *file) {
  free(file->text);
  *file = (struct option_file){0};
}
