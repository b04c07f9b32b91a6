// What `prof lines` and the page show, as one JSON document. docs/formats/json-output.md describes
// its fields.
#ifndef PROF_ANNOTATION_H
#define PROF_ANNOTATION_H

#include "model/addresses.h"
#include "model/profile.h"

#include <jansson.h>

#define SEARCH_FLAG                                                                                \
  {"search", 0, "FOLDERS", "also look here for binaries, debug files and sources; join with :"}

enum { ANNOTATION_VERSION = 1 };

struct annotation_options {
  const char *pipeline, *function; // globs, or null
  const struct profile *focus; // if not null, only the code of the functions with time in its rows
  const char *folders;         // to search; may be null
  size_t pipelines;            // the most marked pipelines
  size_t rows;                 // the most functions, and the most lines, of a pipeline
  size_t listings;             // the most functions of a pipeline whose source is given
  size_t context;              // lines around a hot one
  bool inlines;
};

json_t *annotation_make(const struct addresses *addresses,
                        const struct annotation_options *options);

void annotation_put_table(const json_t *annotation, FILE *stream);

#endif
