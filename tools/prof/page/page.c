#include "page/page.h"

#include "diff/comparison.h"
#include "export/formats.h"
#include "lines/annotation.h"
#include "lines/row_sources.h"
#include "machine/bounds.h"
#include "machine/thread_work.h"
#include "machine/work.h"
#include "read/reader.h"
#include "support/document.h"
#include "support/failure.h"
#include "views/slice_views.h"

#include <stdlib.h>
#include <string.h>

// Made from this folder by the build.
extern const unsigned char page_style[], page_script[];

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

// Takes over the value. Seven digits are more than any figure shows.
static void put_value(FILE *stream, const char *id, json_t *value) {
  put_data(stream, id, must(json_dumps(must(value), JSON_COMPACT | JSON_REAL_PRECISION(7))));
  json_decref(value);
}

static void put_comparison(FILE *stream, const struct profile *old, const struct profile *new) {
  struct comparison comparison = comparison_make(old, new, NULL);
  put_value(stream, "comparison", comparison_describe(&comparison));
  comparison_free(&comparison);
  put_value(stream, "baseline", document_outline(old));
}

// A file's name may hold any bytes.
static json_t *any_text(const char *text) {
  char *printable = formats_printable(text ? text : "");
  json_t *value = json_string(printable);
  free(printable);
  return value;
}

// Empty where the runtime made no estimate.
static json_t *describe_overhead(const struct profile_overhead *overhead) {
  if (!overhead->cpu_ns)
    return json_string("");
  uint64_t cost_ns = overhead_total_ns(overhead);
  return json_sprintf("%s of CPU time", overhead_figure(overhead_share(overhead, cost_ns)).text);
}

static void put_about(FILE *stream, const struct profile *profile,
                      const struct page_options *options) {
  put_value(stream, "about",
            json_pack("{so so so so si}", "name", any_text(options->name), "old_name",
                      any_text(options->old_name), "focus", any_text(options->filter.focus),
                      "overhead", describe_overhead(&profile->overhead), "refresh_seconds",
                      (int)options->refresh_seconds));
}

// Null without a machine file. Threads' counts are moved in a copy, whose rows keep their numbers.
static json_t *describe_roofline(const struct profile *profile,
                                 const struct page_options *options) {
  if (!options->machine_path)
    return NULL;
  struct machine machine = machine_load(options->machine_path);
  struct profile copy;
  char *text = document_text(profile);
  char *error = reader_parse(text, strlen(text), &copy);
  if (error)
    fail("%s: %s", options->name, error);
  thread_work_gather(&copy);
  work_require(&copy, options->name);
  json_t *document = bounds_describe(&machine, &copy, -1);
  profile_free(&copy);
  free(text);
  machine_free(&machine);
  return document;
}

static void drop_addresses(struct profile *profile) {
  addresses_free(profile->addresses);
  profile->addresses = NULL;
}

// Null for a profile without program counters. The page needs only what they resolve to.
static json_t *take_annotation(struct profile *profile, const struct page_options *page) {
  struct annotation_options options = {.pipeline = page->filter.pipeline,
                                       .focus = page->filter.focus ? profile : NULL,
                                       .folders = page->folders,
                                       .pipelines = ANNOTATED_PIPELINES,
                                       .rows = ANNOTATED_FUNCTIONS,
                                       .listings = ANNOTATED_FUNCTIONS,
                                       .context = CONTEXT_LINES,
                                       .inlines = true};
  json_t *annotation = profile->addresses && !page->without_source
                           ? annotation_make(profile->addresses, &options)
                           : NULL;
  drop_addresses(profile);
  return annotation;
}

static void put_head(FILE *stream, bool refreshes) {
  fprintf(stream,
          "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "style-src 'unsafe-inline'; script-src 'unsafe-inline'%s\">\n"
          "<title>libprof</title>\n<style>\n%s</style>\n</head>\n<body>\n"
          "<noscript>This page needs JavaScript; prof report prints the same figures.</noscript>\n",
          refreshes ? "; connect-src 'self'" : "", (const char *)page_style);
}

static void put_script(FILE *stream) {
  fprintf(stream, "<script>\n\"use strict\";\n%s</script>\n</body>\n</html>\n",
          (const char *)page_script);
}

void page_write(FILE *stream, struct profile *profile, const struct page_options *options) {
  if (options->old) {
    filter_apply(&options->filter, options->old);
    drop_addresses(options->old);
  } else { // a file is part of what matches the rows of two profiles
    row_sources_fill(profile);
  }
  filter_apply(&options->filter, profile);
  json_t *annotation = take_annotation(profile, options);
  json_t *roofline = describe_roofline(profile, options);
  put_head(stream, options->refresh_seconds);
  put_about(stream, profile, options);
  put_data(stream, "profile", document_text(profile));
  if (annotation)
    put_value(stream, "annotation", annotation);
  if (roofline)
    put_value(stream, "roofline-data", roofline);
  put_data(stream, "slices", slice_views_for_page(profile));
  if (options->old)
    put_comparison(stream, options->old, profile);
  put_script(stream);
}

void page_write_model(FILE *stream, const struct model *model) {
  json_t *document = model_describe(model);
  put_head(stream, false);
  put_value(stream, "about", json_object());
  put_data(stream, "model", must(json_dumps(document, JSON_COMPACT)));
  put_script(stream);
  json_decref(document);
}
