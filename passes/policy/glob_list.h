// The value of an option that takes globs, as people type it: in quotes, with the `()` of a call,
// or several with commas between them.
#ifndef PROF_POLICY_GLOB_LIST_H
#define PROF_POLICY_GLOB_LIST_H

#include <stdbool.h>
#include <stddef.h>

struct glob {
  char *text; // from malloc, without "file:"
  bool matches_file;
};

// Takes the first glob from `*list`, which becomes null after the last. Returns null, or a static
// phrase that says why this glob could match nothing. The text is to be freed in either case.
const char *glob_list_next(const char **list, struct glob *glob);

// A copy, from malloc, without the white space or the one pair of quotes around the text.
char *copy_bare(const char *text, size_t length);

#endif
