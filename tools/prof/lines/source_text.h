// Source files, read once each, as lines.
#ifndef PROF_SOURCE_TEXT_H
#define PROF_SOURCE_TEXT_H

#include "support/catalog.h"

enum { SOURCE_MAX_MEBIBYTES = 64 };

struct source_text {
  char *bytes;
  char **lines; // lines[0] is line 1; without their ends
  size_t line_count;
  uint64_t modified_unix_s;
  int error; // an errno if it could not be read
};

// All zeros is empty.
struct source_texts {
  struct catalog paths;
  struct source_text *list;
};

// Looks where the compiler found it, then under the `folders`, which colons join. The result lasts
// until the next call; its lines last longer.
const struct source_text *source_text_find(struct source_texts *texts, const char *path,
                                           const char *folders);
void source_texts_free(struct source_texts *texts);

#endif
