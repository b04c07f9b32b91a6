// prof export: a profile or an event log in another tool's format. The writers are under export/
// and log/.
#include "export/formats.h"
#include "lines/row_sources.h"
#include "log/writers.h"
#include "model/threads.h"
#include "read/filter.h"
#include "read/reader.h"
#include "support/command.h"
#include "support/output.h"

#include <unistd.h>

enum { FORMAT, PIPELINE, FOCUS, HIDE, ALL, OUTPUT };

struct format {
  void (*write)(const struct profile *, FILE *); // null for a format of event logs
  bool is_summed; // its readers add all tables up, so each thread's time must stand once
  bool is_raw;    // a record for each row of the profile, plumbing included
  bool is_binary;
  log_visitor *write_run;
  void (*read_log)(const char *, log_visitor *, void *);
  void (*finish_log)(struct log_writer *); // may be null
};

// Each format's name, and its fields above.
#define FORMATS(X)                                                                                 \
  X(csv, .write = csv_write, .is_raw = true)                                                       \
  X(folded, .write = folded_write, .is_summed = true)                                              \
  X(pprof, .write = pprof_write, .is_summed = true, .is_binary = true)                             \
  X(speedscope, .write = speedscope_write)                                                         \
  X(tvm, .write = tvm_write, .is_summed = true)                                                    \
  X(chrome, .write_run = chrome_write_run, .read_log = log_read_pieces,                            \
    .finish_log = chrome_finish)                                                                   \
  X(dfatool, .write_run = dfatool_write_run, .read_log = log_read)

#define AS_FORMAT(name, ...) {__VA_ARGS__},
#define AS_CHOICE(name, ...) "|" #name
#define FORMAT_NAMES (&FORMATS(AS_CHOICE)[1])
static const struct format formats[] = {FORMATS(AS_FORMAT)};

struct log_export {
  struct log_writer writer;
  log_visitor *write;
  const char *glob;
  bool has_matched;
};

static void export_run(const struct log_run *run, void *context) {
  struct log_export *export = context;
  struct profile_pipeline pipeline = {.name = (char *)run->pipeline, .process = run->is_process};
  if (filter_matches_pipeline(export->glob, &pipeline)) {
    export->has_matched = true;
    export->write(run, &export->writer);
  }
}

static int export_logs(const struct arguments *arguments, const struct format *format) {
  const char *const *values = arguments->values;
  if (values[FOCUS] || values[HIDE])
    fail("--focus and --hide choose a profile's rows; a log has none");
  struct log_export export = {{output_open(values[OUTPUT]), .has_every_run = !values[PIPELINE]},
                              format->write_run,
                              values[PIPELINE],
                              false};
  for (char **path = arguments->operands; *path; path++)
    format->read_log(*path, export_run, &export);
  if (!export.has_matched)
    fail("no pipeline matches '%s'", export.glob);
  if (format->finish_log)
    format->finish_log(&export.writer);
  output_close(export.writer.stream);
  return STATUS_OK;
}

static int run_export(const struct arguments *arguments) {
  const char *const *values = arguments->values;
  int choice = arguments_choice(arguments, FORMAT);
  if (choice < 0)
    fail("choose a format: --format %s", FORMAT_NAMES);
  const struct format *format = &formats[choice];
  if (!format->write)
    return export_logs(arguments, format);
  if (arguments->operand_count > 1)
    fail("unexpected argument '%s': give one profile, or prof merge them", arguments->operands[1]);
  struct profile profile = reader_load(arguments->operands[0]);
  row_sources_fill(&profile);
  if (format->is_summed && !values[PIPELINE] && !values[ALL] && !threads_count_once(&profile))
    fail("out of memory");
  filter_apply_keeping(&(struct filter){values[PIPELINE], values[FOCUS], values[HIDE]},
                       format->is_raw || values[ALL] ? "*" : NULL, &profile);
  FILE *stream = output_open(values[OUTPUT]);
  if (format->is_binary && isatty(fileno(stream)))
    fail("%s's format is binary; write it to a file with -o", values[FORMAT]);
  format->write(&profile, stream);
  output_close(stream);
  profile_free(&profile);
  return STATUS_OK;
}

const struct command export_command = {
    .name = "export",
    .operands = "--format FORMAT [FLAG...] FILE...",
    .summary = "convert a profile or log for pprof, flame graphs, timelines and more",
    .description =
        "Writes the profile in another tool's format. Where that tool adds tables up, each\n"
        "thread's time stands once. A table chosen with --pipeline is whole, with the\n"
        "threads that explain its waits.\n"
        "chrome and dfatool take event logs, from PROF_TRACE or dfatool, and not profiles.",
    .examples = "  prof export --format folded -p render app.json | flamegraph.pl >render.svg\n"
                "  prof export --format pprof -o app.pb.gz app.json && go tool pprof app.pb.gz\n"
                "  prof export --format csv app.json >rows.csv\n"
                "  prof export --format chrome -o timeline.json rank-*.log\n",
    .flags = {[FORMAT] = {"format", 'f', FORMAT_NAMES, "the format to write"},
              [PIPELINE] = PIPELINE_FLAG,
              [FOCUS] = FOCUS_FLAG,
              [HIDE] = HIDE_FLAG,
              [ALL] = {"all", 'a', NULL, "keep every row of every table, though they overlap"},
              [OUTPUT] = OUTPUT_FLAG},
    .takes_profiles = true,
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run_export};
