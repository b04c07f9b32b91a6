#include "page/page.h"

#include "diff/comparison.h"
#include "lines/annotation.h"
#include "lines/row_sources.h"
#include "machine/bounds.h"
#include "machine/work.h"
#include "support/document.h"
#include "support/failure.h"
#include "views/slice_views.h"

#include <stdlib.h>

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
static json_t *take_annotation(struct profile *profile, const struct page_options *page) {
  struct annotation_options options = {.pipeline = page->filter.pipeline,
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

void page_write(FILE *stream, struct profile *profile, const struct page_options *options) {
  if (options->old) {
    filter_apply(&options->filter, options->old);
    drop_addresses(options->old);
  } else { // a file is part of what matches the rows of two profiles
    row_sources_fill(profile);
  }
  filter_apply(&options->filter, profile);
  json_t *annotation = take_annotation(profile, options);
  char *roofline = roofline_text(options->machine_path, profile, options->name);
  put_head(stream);
  put_data(stream, "profile", document_text(profile));
  if (annotation)
    put_data(stream, "annotation",
             must(json_dumps(annotation, JSON_COMPACT | JSON_REAL_PRECISION(7))));
  if (roofline)
    put_data(stream, "roofline-data", roofline);
  put_data(stream, "slices", slice_views_for_page(profile));
  put_overhead(stream, &profile->overhead);
  if (options->old)
    put_comparison(stream, options->old, profile);
  put_script(stream);
  json_decref(annotation);
}

void page_write_model(FILE *stream, const struct model *model) {
  json_t *document = model_describe(model);
  put_head(stream);
  put_data(stream, "model", must(json_dumps(document, JSON_COMPACT)));
  put_script(stream);
  json_decref(document);
}
