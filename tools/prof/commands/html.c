// prof html: a page for a profile, two profiles or a model.
#include "lines/annotation.h"
#include "page/page.h"
#include "read/reader.h"
#include "support/command.h"
#include "support/failure.h"
#include "support/file_kind.h"
#include "support/output.h"

enum { PIPELINE, FOCUS, HIDE, SEARCH, NO_SOURCE, MACHINE, OUTPUT };

static int show_model(const struct arguments *arguments) {
  const char *const *values = arguments->values;
  if (arguments->operand_count > 1 || values[FOCUS] || values[HIDE])
    fail("%s is a model, which takes no other file, --focus or --hide", arguments->operands[0]);
  struct model model = model_load(arguments->operands[0]);
  model_select(&model, values[PIPELINE]);
  FILE *stream = output_open(values[OUTPUT]);
  page_write_model(stream, &model);
  output_close(stream);
  return STATUS_OK;
}

static int run_html(const struct arguments *arguments) {
  if (file_kind_at(arguments->operands[0]) == FILE_MODEL)
    return show_model(arguments);
  const char *const *values = arguments->values;
  struct page_options options = {.filter = {values[PIPELINE], values[FOCUS], values[HIDE]},
                                 .name = arguments->operands[arguments->operand_count - 1],
                                 .machine_path = values[MACHINE],
                                 .folders = values[SEARCH],
                                 .without_source = values[NO_SOURCE]};
  struct profile old = {0};
  if (arguments->operand_count == 2) {
    options.old_name = arguments->operands[0];
    old = reader_load(options.old_name);
    options.old = &old;
  }
  struct profile profile = reader_load(options.name);
  FILE *stream = output_open(values[OUTPUT]);
  page_write(stream, &profile, &options);
  output_close(stream);
  profile_free(&old);
  profile_free(&profile);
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
    .takes_profiles = true,
    .min_operands = 1,
    .max_operands = 2,
    .run = run_html};
