// prof estimate: a profile's time, energy and power on the machine that a file describes.
#include "machine/costing.h"
#include "machine/thread_work.h"
#include "machine/work.h"
#include "read/filter.h"
#include "read/reader.h"
#include "support/command.h"
#include "support/document.h"
#include "support/failure.h"
#include "support/output.h"

enum { MACHINE, FROM, LEVEL, THREADS, SERIES, PIPELINE, HIDE, ROWS, JSON, OUTPUT };
enum { DEFAULT_ROWS = 20 };

// The others stay in the profile, since they may be nested in these.
static void require_pipeline(const struct profile *profile, const char *glob) {
  for (size_t i = 0; i < profile->pipeline_count; i++)
    if (filter_matches_pipeline(glob, &profile->pipelines[i]))
      return;
  fail("no pipeline matches '%s'", glob);
}

static int run_estimate(const struct arguments *arguments) {
  const char *const *values = arguments->values;
  size_t rows = arguments_count(arguments, ROWS, 1, DEFAULT_ROWS);
  struct machine machine = machine_load(values[MACHINE]);
  struct machine origin = values[FROM] ? machine_load(values[FROM]) : machine_empty();
  struct costing_options costing = {&machine,
                                    values[FROM] ? &origin : NULL,
                                    arguments_choice(arguments, LEVEL),
                                    arguments_count(arguments, THREADS, 1, 0),
                                    values[PIPELINE],
                                    values[SERIES] != NULL};
  machine_check_level(&machine, costing.level);
  struct profile profile = reader_load(arguments->operands[0]);
  thread_work_gather(&profile);
  filter_apply(&(struct filter){.hide = values[HIDE]}, &profile);
  work_require(&profile, arguments->operands[0]);
  require_pipeline(&profile, values[PIPELINE]);
  if (costing.series)
    costing_require_series(&profile, &costing, arguments->operands[0]);

  FILE *stream = output_open(values[OUTPUT]);
  struct table_options options = table_defaults(stream);
  options.limits.max_rows = rows;
  if (values[JSON])
    document_write(costing_describe(&profile, &costing), stream);
  else
    costing_put_table(&(struct table){stream, &profile, &options}, &costing);
  output_close(stream);
  profile_free(&profile);
  machine_free(&machine);
  machine_free(&origin);
  return STATUS_OK;
}

const struct command estimate_command = {
    .name = "estimate",
    .operands = "--machine FILE [FLAG...] FILE",
    .summary = "estimate time, energy and power on another machine",
    .description =
        "Prices the operations and bytes of a program that was built with the counters option, at\n"
        "a machine file's peaks and unit costs: by pipeline, row and contributor.",
    .examples =
        "  prof estimate app.json --machine board.machine\n"
        "  prof estimate app.json --machine server.machine --from here.machine --threads 64\n",
    .flags = {[MACHINE] = MACHINE_FLAG,
              [FROM] = {"from", 0, "FILE",
                        "the machine that ran it: gives each row's cache and its scaled time"},
              [LEVEL] = {"level", 0, LEVEL_CHOICES,
                         "where the data lies (default: the smallest that holds a call's)"},
              [THREADS] = {"threads", 't', "COUNT", "give parallel rows this many threads"},
              [SERIES] = {"series", 0, NULL,
                          "also give each bin of the time series, by contributor"},
              [PIPELINE] = PIPELINE_FLAG,
              [HIDE] = HIDE_FLAG,
              [ROWS] = {"rows", 'n', "COUNT", "show the longest COUNT rows (default 20)"},
              [JSON] = JSON_FLAG,
              [OUTPUT] = OUTPUT_FLAG},
    .min_operands = 1,
    .max_operands = 1,
    .takes_profiles = true,
    .run = run_estimate};
