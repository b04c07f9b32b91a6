// Applies the options' globs to a function, and settles rules that disagree.
#include "options.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// A build system chooses how a path is spelled, so any tail that starts at a folder will do.
static bool matches_path_tail(const char *glob, const char *path) {
  for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
    if (fnmatch(glob, slash + 1, 0) == 0)
      return true;
  return fnmatch(glob, path, 0) == 0;
}

static bool matches_path(const char *glob, const char *path) {
  if (*path == '/')
    return matches_path_tail(glob, path);
  char folder[PATH_MAX] = ".";
  if (*glob == '/' && !getcwd(folder, sizeof folder))
    return false;
  if (strncmp(path, "./", 2) == 0)
    path += 2;
  char whole[2 * PATH_MAX];
  (void)snprintf(whole, sizeof whole, "%s/%s", folder, path);
  return matches_path_tail(glob, whole);
}

static bool matches(const struct option_rule *rule, const struct option_subject *subject) {
  if (rule->is_halide && !subject->is_halide_entry)
    return false;
  if (rule->matches_file)
    return subject->file && matches_path(rule->glob, subject->file);
  if (!subject->is_fortran)
    return fnmatch(rule->glob, subject->name, 0) == 0;
  const char *colon = strrchr(subject->name, ':');
  return fnmatch(rule->glob, subject->name, FNM_CASEFOLD) == 0 ||
         (colon && fnmatch(rule->glob, colon + 1, FNM_CASEFOLD) == 0);
}

static bool names_one_function(const struct option_rule *rule) {
  return !rule->matches_file && !strpbrk(rule->glob, "*?[");
}

bool options_may_mark(const struct options *options) {
  return options->rule_count > 0;
}

// The more specific request wins: the source, then a name, then a pattern. Among equals, the order
// of enum function_mark decides. A function that is to have a row can still be given a greater
// role.
enum function_mark options_mark(const struct options *options,
                                const struct option_subject *subject) {
  enum function_mark by_name = MARK_NONE;
  enum function_mark by_pattern = MARK_NONE;
  for (size_t i = 0; i < options->rule_count; i++) {
    const struct option_rule *rule = &options->rules[i];
    enum function_mark *mark = names_one_function(rule) ? &by_name : &by_pattern;
    if (rule->mark > *mark && matches(rule, subject))
      *mark = rule->mark;
  }
  const enum function_mark requests[] = {subject->mark, by_name, by_pattern};
  enum function_mark settled = MARK_NONE;
  for (size_t i = 0; i < sizeof requests / sizeof *requests && settled != MARK_SKIP; i++)
    if (settled == MARK_NONE || (requests[i] > settled && requests[i] != MARK_SKIP))
      settled = requests[i];
  return settled;
}

void options_note_matches(struct options *options, const struct option_subject *subject) {
  for (struct option_rule *rule = options->rules; rule < options->rules + options->rule_count;
       rule++)
    rule->has_matched = rule->has_matched || matches(rule, subject);
}

const struct option_rule *options_next_query(const struct options *options,
                                             const struct option_subject *subject,
                                             const struct option_rule *previous) {
  for (size_t i = previous ? (size_t)(previous - options->rules) + 1 : 0; i < options->rule_count;
       i++)
    if (options->rules[i].is_query && matches(&options->rules[i], subject))
      return &options->rules[i];
  return NULL;
}
