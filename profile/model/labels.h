// What people read in place of a row's name, so that two functions never read alike. Scripts go by
// the name, which stays as it is.
#ifndef PROF_LABELS_H
#define PROF_LABELS_H

#include "model/profile.h"

#include <stdio.h>

// Labels every row, slices' too, and every table. A function has one label throughout: its name,
// with a lambda's line or number, and with what tells it from others of that name in this profile.
// That is its arguments, or else its source, or else a number. It does so once. False without
// memory.
bool labels_fill(struct profile *profile);

static inline const char *row_label(const struct profile_row *row) {
  return row->label.text ? row->label.text : row->name;
}

static inline const char *pipeline_label(const struct profile_pipeline *pipeline) {
  return pipeline->label ? pipeline->label : pipeline->name;
}

// As text_put_name. If what is left of the label could be another's, it gets a number.
size_t labels_put(FILE *stream, const struct profile_row *row, size_t room);

// The columns in which a label loses nothing but outer scopes that say little.
size_t labels_least_width(const struct profile_row *row);

// That much of it, for a sentence.
enum { BRIEF_LABEL_BYTES = 100 };
struct brief_label {
  char text[sizeof "thread " + BRIEF_LABEL_BYTES];
};
struct brief_label labels_brief(const struct profile_row *row);

#endif
