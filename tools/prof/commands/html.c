// prof html: one page that needs no network. Its styles and scripts are under page/.
#include "diff/comparison.h"
#include "learn/model.h"
#include "lines/annotation.h"
#include "lines/row_sources.h"
#include "machine/bounds.h"
#include "machine/work.h"
#include "read/filter.h"
#include "read/reader.h"
#include "support/command.h"
#include "support/document.h"
#include "support/output.h"
#include "views/slice_views.h"

#include <stdlib.h>

// Made from page/ by the build.
extern const unsigned char page_style[], page_script[];

enum { PIPELINE, FOCUS, HIDE, SEARCH, NO_SOURCE, MACHINE, OUTPUT };

enum { ANNOTATED_PIPELINES = 50, ANNOTATED_FUNCTIONS = 10, CONTEXT_LINES = 4 };

// Takes over the text. In JSON a '<' can only be in a string, where its escape means the same, and
// without one nothing can end the element.
static void put_data(FILE *stream, const char *id, char *json) {
  fprintf(stream, "<script type=\"application/json\" id=\"%s\">", id);
  for (const char *c = json; *c; c++) {
    if (*c == '<')
      fputs("\\u003c", stream);
    else
      fputc(*c, stream);
  }
  fputs("</script>\n", stream);
  free(json);
}

static void put_comparison(FILE *stream, const struct profile *old, const struct profile *new) {
  struct comparison comparison = comparison_make(old, new, NULL);
  json_t *document = comparison_describe(&comparison);
  put_data(stream, "comparison", must(json_dumps(document, JSON_COMPACT | JSON_REAL_PRECISION(7))));
  json_decref(document);
  comparison_free(&comparison);
  json_t *outline = document_outline(old);
  put_data(stream, "baseline", must(json_dumps(outline, JSON_COMPACT)));
  json_decref(outline);
}

// Empty where the runtime made no estimate.
static void put_overhead(FILE *stream, const struct profile_overhead *overhead) {
  uint64_t cost_ns = overhead_sum(overhead_token_ns(overhead), overhead->invocation_ns);
  put_data(stream, "overhead",
           overhead->cpu_ns ? must_format("\"%s of CPU time\"",
                                          overhead_figure(overhead_share(overhead, cost_ns)).text)
                            : must_copy("\"\""));
}

// From malloc; null without a machine file.
static char *roofline_text(const char *machine_path, const struct profile *profile,
                           const char *path) {
  if (!machine_path)
    return NULL;
  struct machine machine = machine_load(machine_path);
  work_require(profile, path);
  json_t *document = bounds_describe(&machine, profile, -1);
  char *text = must(json_dumps(document, JSON_COMPACT | JSON_REAL_PRECISION(7)));
  json_decref(document);
  machine_free(&machine);
  return text;
}

static void drop_addresses(struct profile *profile) {
  addresses_free(profile->addresses);
  profile->addresses = NULL;
}

// Null for a profile without program counters. The page needs only what they resolve to.
static json_t *take_annotation(struct profile *profile, const char *const *values) {
  struct annotation_options options = {.pipeline = values[PIPELINE],
                                       .folders = values[SEARCH],
                                       .pipelines = ANNOTATED_PIPELINES,
                                       .rows = ANNOTATED_FUNCTIONS,
                                       .listings = ANNOTATED_FUNCTIONS,
                                       .context = CONTEXT_LINES,
                                       .inlines = true};
  json_t *annotation = profile->addresses && !values[NO_SOURCE]
                           ? annotation_make(profile->addresses, &options)
                           : NULL;
  drop_addresses(profile);
  return annotation;
}

static void put_head(FILE *stream) {
  fprintf(stream,
          "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
          "<title>libprof</title>\n<style>\n%s</style>\n</head>\n<body>\n"
          "<noscript>This page needs JavaScript; prof report prints the same figures.</noscript>\n",
          (const char *)page_style);
}

static void put_script(FILE *stream) {
  fprintf(stream, "<script>\n\"use strict\";\n%s</script>\n</body>\n</html>\n",
          (const char *)page_script);
}

static void put_page(FILE *stream, const struct profile *old, const struct profile *profile,
                     const json_t *annotation, char *roofline) {
  put_head(stream);
  put_data(stream, "profile", document_text(profile));
  if (annotation)
    put_data(stream, "annotation",
             must(json_dumps(annotation, JSON_COMPACT | JSON_REAL_PRECISION(7))));
  if (roofline)
    put_data(stream, "roofline-data", roofline);
  put_data(stream, "slices", slice_views_for_page(profile));
  put_overhead(stream, &profile->overhead);
  if (old)
    put_comparison(stream, old, profile);
  put_script(stream);
}

static int show_model(const struct arguments *arguments) {
  const char *const *values = arguments->values;
  if (arguments->operand_count > 1 || values[FOCUS] || values[HIDE])
    fail("%s is a model, which takes no other file, --focus or --hide", arguments->operands[0]);
  struct model model = model_load(arguments->operands[0]);
  model_select(&model, values[PIPELINE]);
  json_t *document = model_describe(&model);
  FILE *stream = output_open(values[OUTPUT]);
  put_head(stream);
  put_data(stream, "model", must(json_dumps(document, JSON_COMPACT)));
  put_script(stream);
  output_close(stream);
  json_decref(document);
  return STATUS_OK;
}

static int run_html(const struct arguments *arguments) {
  if (model_is_in(arguments->operands[0]))
    return show_model(arguments);
  const char *const *values = arguments->values;
  struct profile profiles[2] = {0};
  int count = arguments->operand_count;
  for (int i = 0; i < count; i++) {
    profiles[i] = reader_load(arguments->operands[i]);
    if (count == 1) // a file is part of what matches the rows of two profiles
      row_sources_fill(&profiles[i]);
    filter_apply(&(struct filter){values[PIPELINE], values[FOCUS], values[HIDE]}, &profiles[i]);
  }
  json_t *annotation = take_annotation(&profiles[count - 1], values);
  drop_addresses(&profiles[0]);
  char *roofline =
      roofline_text(values[MACHINE], &profiles[count - 1], arguments->operands[count - 1]);
  FILE *stream = output_open(values[OUTPUT]);
  put_page(stream, count == 2 ? &profiles[0] : NULL, &profiles[count - 1], annotation, roofline);
  output_close(stream);
  json_decref(annotation);
  profile_free(&profiles[0]);
  profile_free(&profiles[1]);
  return STATUS_OK;
}

const struct command html_command = {
    .name = "html",
    .operands = "[FLAG...] [OLD] FILE",
    .summary = "write a page with a flame graph, for one profile or two",
    .description =
        "Writes one HTML file that works offline: a flame graph, a sortable tree, the times of\n"
        "the runs, slow against typical runs, and whatever else the profile holds, such as a\n"
        "time series or annotated source. Given two profiles, it shows what changed. Given a\n"
        "model from prof learn, it plots each fit over its observations.",
    .examples = "  prof html -o app.html app.json\n"
                "  prof html -o change.html before.json after.json\n",
    .flags = {[PIPELINE] = PIPELINE_FLAG,
              [FOCUS] = FOCUS_FLAG,
              [HIDE] = HIDE_FLAG,
              [SEARCH] = SEARCH_FLAG,
              [NO_SOURCE] = {"no-source", 0, NULL, "leave annotated source out of the page"},
              [MACHINE] = {"machine", 'm', "FILE", "plot a roofline under this machine's peaks"},
              [OUTPUT] = OUTPUT_FLAG},
    .min_operands = 1,
    .max_operands = 2,
    .run = run_html};
