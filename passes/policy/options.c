// Parses options. option_match.c applies them to functions.
#include "options.h"

#include "formatted.h"
#include "glob_list.h"
#include "option_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_FILE_DEPTH = 8, MAX_FILES = 256 };

// The state of one call of options_add.
struct parser {
  struct options *options;
  const char *path; // of the file being read; null on the command line
  unsigned depth, files_read;
};

struct option_type {
  struct option_help help;
  char *(*add)(struct parser *parser, const struct option_type *type, const char *value);
  enum function_mark mark;
};

// A repeated flag gives every option twice.
static bool has_rule(const struct options *options, const char *text) {
  for (size_t i = 0; i < options->rule_count; i++)
    if (strcmp(options->rules[i].text, text) == 0)
      return true;
  return false;
}

static void free_rule(struct option_rule *rule) {
  free(rule->text);
  free(rule->glob);
}

// Takes over the rule's texts.
static void add_rule(struct options *options, struct option_rule rule) {
  if (has_rule(options, rule.text)) {
    free_rule(&rule);
    return;
  }
  struct option_rule *rules = realloc(options->rules, (options->rule_count + 1) * sizeof rule);
  if (!rules)
    abort();
  rules[options->rule_count++] = rule;
  options->rules = rules;
}

// A copy of `rule` for each glob of the list. `condition` is empty, or starts with its colon.
static char *add_rules(struct options *options, const struct option_type *type,
                       struct option_rule rule, const char *list, const char *condition) {
  for (const char *rest = list; rest;) {
    struct glob glob;
    const char *problem = glob_list_next(&rest, &glob);
    if (problem) {
      free(glob.text);
      return formatted("'%s=%s%s': %s", type->help.name, list, condition, problem);
    }
    rule.mark = type->mark;
    rule.glob = glob.text;
    rule.matches_file = glob.matches_file;
    rule.text = formatted("%s=%s%s%s", type->help.name, glob.matches_file ? "file:" : "", glob.text,
                          condition);
    add_rule(options, rule);
  }
  return NULL;
}

static char *add_mark(struct parser *parser, const struct option_type *type, const char *value) {
  return add_rules(parser->options, type, (struct option_rule){0}, value, "");
}

static char *colon_and_no_spaces(const char *condition) {
  char *text = formatted(":%s", condition);
  char *end = text;
  for (const char *at = text; *at; at++)
    if (*at != ' ' && *at != '\t')
      *end++ = *at;
  *end = '\0';
  return text;
}

// A condition has no colon, so the last one ends the glob, unless it is half of a `::`.
static char *add_query(struct parser *parser, const struct option_type *type, const char *value) {
  const char *colon = strrchr(value, ':');
  if (!colon || (colon > value && colon[-1] == ':'))
    return formatted("'query=%s': expected GLOB:CONDITION, as in query=solve:arg2==0", value);
  struct option_rule rule = {.is_query = true};
  char *list = copy_bare(value, (size_t)(colon - value));
  char *given = copy_bare(colon + 1, strlen(colon + 1));
  char *condition = colon_and_no_spaces(given);
  const char *problem = condition_parse(given, &rule.condition);
  char *error = problem ? formatted("'query=%s': bad condition '%s': %s", value, given, problem)
                        : add_rules(parser->options, type, rule, list, condition);
  free(list);
  free(given);
  free(condition);
  return error;
}

static char *add_halide(struct parser *parser, const struct option_type *type, const char *value) {
  struct option_rule rule = {.is_query = true, .is_halide = true};
  return add_rules(parser->options, type, rule, value, "");
}

static char *add_explain(struct parser *parser, const struct option_type *type, const char *value) {
  (void)type;
  (void)value;
  parser->options->explain = true;
  return NULL;
}

static char *add_counters(struct parser *parser, const struct option_type *type,
                          const char *value) {
  (void)type;
  (void)value;
  parser->options->counters = true;
  return NULL;
}

static char *add_memory(struct parser *parser, const struct option_type *type, const char *value) {
  (void)type;
  (void)value;
  parser->options->memory = true;
  return NULL;
}

static char *add_option(struct parser *parser, const char *option);

static char *add_lines(struct parser *parser, struct option_file *file, const char *path) {
  const char *outer_path = parser->path;
  parser->path = path;
  parser->depth++;
  char *error = NULL;
  for (const char *line; !error && (line = option_file_next(file));)
    error = add_option(parser, line);
  parser->depth--;
  parser->path = outer_path;
  if (!error)
    return NULL;
  char *located = formatted("%s:%u: %s", path, file->line, error);
  free(error);
  return located;
}

// A file that names another means one beside itself, wherever the compiler runs.
static char *resolve_path(const struct parser *parser, const char *path) {
  const char *slash = parser->path && *path != '/' ? strrchr(parser->path, '/') : NULL;
  return slash ? formatted("%.*s/%s", (int)(slash - parser->path), parser->path, path)
               : formatted("%s", path);
}

static char *add_file(struct parser *parser, const struct option_type *type, const char *value) {
  (void)type;
  if (parser->depth == MAX_FILE_DEPTH)
    return formatted("'options=%s': files nest more than %d deep; does one name itself?", value,
                     MAX_FILE_DEPTH);
  if (++parser->files_read > MAX_FILES)
    return formatted("'options=%s': more than %d files of options", value, MAX_FILES);
  char *path = resolve_path(parser, value);
  struct option_file file;
  const char *problem = option_file_open(&file, path);
  char *error = problem ? formatted("cannot read options from '%s': %s", path, problem)
                        : add_lines(parser, &file, path);
  option_file_close(&file);
  free(path);
  return error;
}

static char *add_feedback(struct parser *parser, const struct option_type *type,
                          const char *value) {
  (void)type;
  char *path = resolve_path(parser, value);
  char *problem = feedback_add_profile(&parser->options->feedback, path);
  char *error = problem ? formatted("cannot take feedback from '%s': %s", path, problem) : NULL;
  free(problem);
  free(path);
  return error;
}

static char *add_budget(struct parser *parser, const struct option_type *type, const char *value) {
  (void)type;
  if (feedback_set_budget(&parser->options->feedback, value))
    return NULL;
  return formatted("'budget=%s': expected a percentage above 0 and up to 100, as in budget=0.5%%",
                   value);
}

static char *add_drop(struct parser *parser, const struct option_type *type, const char *value) {
  (void)type;
  if (feedback_add_list(&parser->options->feedback, value))
    return NULL;
  return formatted(
      "'drop=%.40s': expected the list that `prof flags` prints for feedback=PROFILE. To "
      "drop a function by name, use skip=GLOB",
      value);
}

static const struct option_type types[] = {
    {{"pipeline", "GLOB", "measure each call of these functions"}, add_mark, MARK_PIPELINE},
    {{"skip", "GLOB", "bill these functions to their callers"}, add_mark, MARK_SKIP},
    {{"keep", "GLOB", "give these functions a row, however small"}, add_mark, MARK_KEEP},
    {{"query", "GLOB:CONDITION", "as pipeline, but calls that meet the condition are not runs"},
     add_query,
     MARK_PIPELINE},
    {{"halide", "GLOB", "as pipeline, for code that Halide generated"}, add_halide, MARK_PIPELINE},
    {{"wait", "GLOB", "these functions wait for other threads by spinning"}, add_mark, MARK_WAIT},
    {{"worker", "GLOB", "on a pool's thread, these functions work for the live invocation"},
     add_mark,
     MARK_WORKER},
    {{"memory", NULL, "count heap allocations for each pipeline and row"}, add_memory, MARK_NONE},
    {{"counters", NULL, "count each row's calls, floating-point operations and bytes"},
     add_counters,
     MARK_NONE},
    {{"explain", NULL, "print which functions get a row, and why"}, add_explain, MARK_NONE},
    {{"feedback", "PROFILE", "drop the tokens that cost most and told least in that run"},
     add_feedback,
     MARK_NONE},
    {{"budget", "PERCENT", "the overhead that feedback aims to stay under (default 1%)"},
     add_budget,
     MARK_NONE},
    {{"drop", "LIST", "what feedback chose, as `prof flags` passes it on"}, add_drop, MARK_NONE},
    {{"options", "FILE", "read options from a file, one a line"}, add_file, MARK_NONE},
};
enum { TYPE_COUNT = sizeof types / sizeof *types };

static char *describe_unknown(const char *name) {
  char *message = formatted("unknown option '%s'; the options are", name);
  for (size_t i = 0; i < TYPE_COUNT; i++) {
    char *longer = formatted("%s%s %s", message, i ? "," : "", types[i].help.name);
    free(message);
    message = longer;
  }
  return message;
}

static char *add_named(struct parser *parser, const char *name, const char *value) {
  for (const struct option_type *type = types; type < types + TYPE_COUNT; type++) {
    const struct option_help *help = &type->help;
    if (strcasecmp(name, help->name) != 0)
      continue;
    if (help->value && (!value || !*value))
      return formatted("option '%s' needs a value: %s=%s", help->name, help->name, help->value);
    if (!help->value && value)
      return formatted("option '%s' takes no value, but was given '%s'", help->name, value);
    return type->add(parser, type, value);
  }
  return describe_unknown(name);
}

static char *add_option(struct parser *parser, const char *option) {
  size_t name_length = strcspn(option, "=");
  const char *rest = option + name_length;
  char *name = copy_bare(option, name_length);
  char *value = *rest ? copy_bare(rest + 1, strlen(rest + 1)) : NULL;
  char *error = add_named(parser, name, value);
  free(name);
  free(value);
  return error;
}

char *options_add(struct options *options, const char *option) {
  struct parser parser = {.options = options};
  return add_option(&parser, option);
}

char *options_late_word(const struct options *options, size_t index) {
  size_t lists =
      (options->feedback.dropped.count + FEEDBACK_LIST_LENGTH - 1) / FEEDBACK_LIST_LENGTH;
  if (index < lists)
    return feedback_option(&options->feedback, index * FEEDBACK_LIST_LENGTH);
  const char *words[] = {options->memory ? "memory" : NULL, options->counters ? "counters" : NULL,
                         options->explain ? "explain" : NULL};
  for (size_t i = 0, at = lists; i < sizeof words / sizeof *words; i++)
    if (words[i] && at++ == index)
      return formatted("%s", words[i]);
  return NULL;
}

void options_free(struct options *options) {
  for (size_t i = 0; i < options->rule_count; i++)
    free_rule(&options->rules[i]);
  free(options->rules);
  feedback_free(&options->feedback);
  *options = (struct options){0};
}

const struct option_help *options_help(size_t index) {
  return index < TYPE_COUNT ? &types[index].help : NULL;
}
