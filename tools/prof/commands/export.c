// prof export: a profile or an event log in another tool's format. The writers are under formats/
// and log/.
#include "export/formats.h"
#include "lines/row_sources.h"
#include "log/writers.h"
#include "read/filter.h"
#include "read/reader.h"
#include "support/command.h"
#include "support/output.h"

#include <unistd.h>

enum { FORMAT, PIPELINE, FOCUS, HIDE, OUTPUT };

#define FORMAT_NAMES "csv|folded|pprof|speedscope|tvm|chrome|dfatool"
static void (*const writers[])(const struct profile *, FILE *) = {
    csv_write, folded_write, pprof_write, speedscope_write, tvm_write};

enum { CHROME = sizeof writers / sizeof *writers, DFATOOL };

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

static int export_logs(const struct arguments *arguments, int format) {
  const char *const *values = arguments->values;
  if (values[FOCUS] || values[HIDE])
    fail("--focus and --hide choose a profile's rows; a log has none");
  struct log_export export = {{output_open(values[OUTPUT]), .has_every_run = !values[PIPELINE]},
                              format == CHROME ? chrome_write_run : dfatool_write_run,
                              values[PIPELINE],
                              false};
  for (char **path = arguments->operands; *path; path++)
    (format == CHROME ? log_read_pieces : log_read)(*path, export_run, &export);
  if (!export.has_matched)
    fail("no pipeline matches '%s'", export.glob);
  if (format == CHROME)
    chrome_finish(&export.writer);
  output_close(export.writer.stream);
  return STATUS_OK;
}

static int run_export(const struct arguments *arguments) {
  const char *const *values = arguments->values;
  int format = arguments_choice(arguments, FORMAT);
  if (format < 0)
    fail("choose a format: --format " FORMAT_NAMES);
  if (format >= CHROME)
    return export_logs(arguments, format);
  if (arguments->operand_count > 1)
    fail("unexpected argument '%s': give one profile, or prof merge them", arguments->operands[1]);
  struct profile profile = reader_load(arguments->operands[0]);
  row_sources_fill(&profile);
  filter_apply(&(struct filter){values[PIPELINE], values[FOCUS], values[HIDE]}, &profile);
  FILE *stream = output_open(values[OUTPUT]);
  if (writers[format] == pprof_write && isatty(fileno(stream)))
    fail("pprof's format is binary; write it to a file with -o");
  writers[format](&profile, stream);
  output_close(stream);
  profile_free(&profile);
  return STATUS_OK;
}

const struct command export_command = {
    .name = "export",
    .operands = "--format FORMAT [FLAG...] FILE...",
    .summary = "convert a profile or log for pprof, flame graphs, timelines and more",
    .description =
        "Writes the profile in another tool's format. Pipelines overlap, since the process\n"
        "contains the others, so choose one with --pipeline where a tool adds them up.\n"
        "chrome and dfatool take event logs, from PROF_TRACE or dfatool, and not profiles.",
    .examples = "  prof export --format folded -p render app.json | flamegraph.pl >render.svg\n"
                "  prof export --format pprof -o app.pb.gz app.json && go tool pprof app.pb.gz\n"
                "  prof export --format csv app.json >rows.csv\n"
                "  prof export --format chrome -o timeline.json rank-*.log\n",
    .flags = {[FORMAT] = {"format", 'f', FORMAT_NAMES, "the format to write"},
              [PIPELINE] = PIPELINE_FLAG,
              [FOCUS] = FOCUS_FLAG,
              [HIDE] = HIDE_FLAG,
              [OUTPUT] = OUTPUT_FLAG},
    .takes_profiles = true,
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run_export};
