#include "lines/source_text.h"

#include "lines/search.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Compilers end a line at LF, CRLF or a lone CR, and skip a byte order mark.
static void split(struct source_text *text, size_t size) {
  char *end = text->bytes + size;
  for (char *at = text->bytes + (strncmp(text->bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0); at < end;) {
    text->lines = must_extend(text->lines, text->line_count, sizeof *text->lines);
    text->lines[text->line_count++] = at;
    while (at < end && *at != '\n' && *at != '\r')
      at++;
    bool is_pair = at[0] == '\r' && at[1] == '\n';
    *at = '\0';
    at += 1 + is_pair;
  }
}

static struct source_text read_text(const char *path) {
  struct stat status;
  int descriptor = search_open(path, &status);
  if (descriptor < 0)
    return (struct source_text){.error = errno};
  struct source_text text = {.modified_unix_s = (uint64_t)status.st_mtime, .error = EFBIG};
  if (status.st_size <= (off_t)SOURCE_MAX_MEBIBYTES << 20) {
    text.bytes = must_allocate((size_t)status.st_size + 1, 1);
    ssize_t size = read(descriptor, text.bytes, (size_t)status.st_size);
    text.error = size < 0 ? errno : 0;
    split(&text, size < 0 ? 0 : (size_t)size);
  }
  close(descriptor);
  return text;
}

static struct source_text search_text(const char *path, const char *folders) {
  struct source_text text = read_text(path);
  struct search search = {0};
  search_add_tails(&search, folders, path);
  for (size_t i = 0; !text.bytes && i < search.count; i++) {
    struct source_text copy = read_text(search.paths[i]);
    if (copy.bytes)
      text = copy;
  }
  search_free(&search);
  return text;
}

const struct source_text *source_text_find(struct source_texts *texts, const char *path,
                                           const char *folders) {
  size_t known = catalog_size(&texts->paths);
  size_t index = catalog_add(&texts->paths, "%s", path);
  if (index == known) {
    texts->list = must_extend(texts->list, known, sizeof *texts->list);
    texts->list[index] = search_text(path, folders);
  }
  return &texts->list[index];
}

void source_texts_free(struct source_texts *texts) {
  for (size_t i = 0; i < catalog_size(&texts->paths); i++) {
    free(texts->list[i].bytes);
    free(texts->list[i].lines);
  }
  free(texts->list);
  catalog_free(&texts->paths);
}
