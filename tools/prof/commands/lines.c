// prof lines: the hottest functions and source lines, from sampled program counters.
#include "lines/annotation.h"
#include "read/filter.h"
#include "read/reader.h"
#include "support/command.h"
#include "support/document.h"
#include "support/output.h"

#include <string.h>

enum { PIPELINE, FUNCTION, ROWS, SOURCES, CONTEXT, NO_INLINE, SEARCH, JSON, OUTPUT };

enum { DEFAULT_PIPELINES = 5, DEFAULT_ROWS = 10, DEFAULT_LISTINGS = 3, DEFAULT_CONTEXT = 2 };

static struct annotation_options choose_options(const struct arguments *arguments) {
  const char *const *values = arguments->values;
  size_t rows = arguments_count(arguments, ROWS, 1, values[JSON] ? SIZE_MAX : DEFAULT_ROWS);
  return (struct annotation_options){
      .pipeline = values[PIPELINE],
      .function = values[FUNCTION],
      .folders = values[SEARCH],
      .pipelines = values[PIPELINE] || values[JSON] ? SIZE_MAX : DEFAULT_PIPELINES,
      .rows = rows,
      .listings =
          arguments_count(arguments, SOURCES, 0, values[FUNCTION] ? rows : DEFAULT_LISTINGS),
      .context = arguments_count(arguments, CONTEXT, 0, DEFAULT_CONTEXT),
      .inlines = !values[NO_INLINE]};
}

// Also drops the pipelines in which no function matches.
static void check_matches(json_t *annotation, const struct annotation_options *options,
                          const char *path) {
  json_t *pipelines = json_object_get(annotation, "pipelines");
  if (!json_array_size(pipelines) && options->pipeline)
    fail("%s: no pipeline with sampled program counters matches '%s'", path, options->pipeline);
  for (size_t i = json_array_size(pipelines); i-- > 0;)
    if (!json_array_size(json_object_get(json_array_get(pipelines, i), "functions")))
      json_array_remove(pipelines, i);
  if (!json_array_size(pipelines) && options->function)
    fail("%s: no sampled function matches '%s'", path, options->function);
}

// The runtime's own warnings about these samples.
static void add_warnings(json_t *annotation, const struct profile *profile) {
  for (size_t i = 0; i < profile->warning_count; i++)
    if (strncmp(profile->warnings[i].code, "lines_", strlen("lines_")) == 0)
      document_append(json_object_get(annotation, "warnings"),
                      json_string(profile->warnings[i].text));
}

static void check_samples(const struct profile *profile, const char *path) {
  if (!profile->addresses)
    fail("%s has no program counters. Run the program with PROF_LINES=1, or prof run --lines",
         path);
  if (profile->addresses->pipeline_count)
    return;
  for (size_t i = 0; i < profile->warning_count; i++)
    if (strcmp(profile->warnings[i].code, "lines_refused") == 0)
      fail("%s has no program counters. %s", path, profile->warnings[i].text);
  fail("%s has no program counters: the run used too little CPU time for a sample", path);
}

static int run_lines(const struct arguments *arguments) {
  const char *path = arguments->operands[0];
  struct annotation_options options = choose_options(arguments);
  struct profile profile = reader_load(path);
  check_samples(&profile, path);
  json_t *annotation = annotation_make(profile.addresses, &options);
  check_matches(annotation, &options, path);
  add_warnings(annotation, &profile);
  FILE *stream = output_open(arguments->values[OUTPUT]);
  if (arguments->values[JSON])
    document_write(json_incref(annotation), stream);
  else
    annotation_put_table(annotation, stream);
  output_close(stream);
  json_decref(annotation);
  profile_free(&profile);
  return STATUS_OK;
}

const struct command lines_command = {
    .name = "lines",
    .operands = "[FLAG...] FILE",
    .summary = "show the hottest functions and source lines, inlined or not",
    .description =
        "Resolves the program counters that PROF_LINES=1 sampled, by the debug information of\n"
        "the program and its libraries. Shares are of a pipeline's CPU time, not its wall time.",
    .examples = "  prof run --lines -o app.json -- ./app && prof lines app.json\n"
                "  prof lines --pipeline render --function 'blur*' --context 10 app.json\n"
                "  prof lines --search release/debug:$HOME/src/app server.json\n",
    .flags = {[PIPELINE] = PIPELINE_FLAG,
              [FUNCTION] = {"function", 0, "GLOB", "only these functions, each with its source"},
              [ROWS] = {"rows", 'n', "COUNT", "show this many functions and lines (default 10)"},
              [SOURCES] = {"sources", 0, "COUNT", "annotate this many functions (default 3)"},
              [CONTEXT] = {"context", 'C', "LINES", "source around a hot line (default 2)"},
              [NO_INLINE] = {"no-inline", 0, NULL, "bill inlined code to where it was inlined"},
              [SEARCH] = SEARCH_FLAG,
              [JSON] = JSON_FLAG,
              [OUTPUT] = OUTPUT_FLAG},
    .min_operands = 1,
    .max_operands = 1,
    .takes_profiles = true,
    .run = run_lines};
