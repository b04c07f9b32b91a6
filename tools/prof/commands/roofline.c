// prof roofline: how near each row comes to what the machine can do.
#include "machine/bounds.h"
#include "machine/thread_work.h"
#include "machine/work.h"
#include "model/text.h"
#include "read/filter.h"
#include "read/reader.h"
#include "support/command.h"
#include "support/document.h"
#include "support/output.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MACHINE, LEVEL, PIPELINE, HIDE, ROWS, JSON, OUTPUT };

// With fewer samples, a row's time has a 95% interval wider than a third either way.
enum { DEFAULT_ROWS = 20, ENOUGH_SAMPLES = 35 };

#define LINE "  %7s %7s %7s %7s %7s %6s  %-12s %6s%s "

static struct figure figure_percent(double share) {
  struct figure figure;
  snprintf(figure.text, sizeof figure.text, share < 100 ? "%.0f%%" : "%.2g%%", 100 * share);
  return figure;
}

static struct figure figure_plain(double value) {
  struct figure figure = {"-"};
  if (isfinite(value) && value > 0)
    snprintf(figure.text, sizeof figure.text, value < 1 ? "%.2g" : "%.3g", value);
  return figure;
}

static void put_bound(const struct table *table, const struct profile_pipeline *pipeline,
                      const struct bound *bound) {
  const struct profile_row *row = bound->row;
  struct figure threads;
  snprintf(threads.text, sizeof threads.text, "%.1f", bound->threads);
  int used =
      fprintf(table->stream, LINE, figure_duration((double)row->self_ns).text, threads.text,
              figure_plain(bound->intensity).text, figure_plain(bound->flop_rate / 1e9).text,
              figure_plain(bound->byte_rate / 1e9).text,
              bound->flop_rate > 0 ? figure_percent(work_vector_share(&row->counters)).text : "-",
              machine_name_bound(bound->is_compute, bound->level).text,
              figure_percent(bound->share).text, row->samples < ENOUGH_SAMPLES ? "?" : " ");
  work_put_name(table, pipeline, row, used);
}

static void put_pipeline(const struct table *table, const struct profile_pipeline *pipeline,
                         const struct machine *machine, int level) {
  size_t count;
  struct bound *bounds = bounds_find(machine, pipeline, level, &count);
  table_put_summary(table, pipeline);
  if (count) {
    table_set_style(table, STYLE_FAINT);
    fprintf(table->stream, "\n" LINE "row", "self", "threads", "FLOP/B", "GFLOP/s", "GB/s",
            "vector", "bound by", "of it", " ");
    table_set_style(table, STYLE_PLAIN);
    fputc('\n', table->stream);
  }
  size_t most = table->options->limits.max_rows;
  for (size_t i = 0; i < count && i < most; i++)
    put_bound(table, pipeline, &bounds[i]);
  if (count > most)
    fprintf(table->stream, "  and %s (--rows shows them)\n",
            figure_things(count - most, "shorter row", "shorter rows").text);
  work_put_uncounted(table, pipeline);
  fputc('\n', table->stream);
  free(bounds);
}

static void put_roofline(const struct table *table, const struct machine *machine, int level) {
  const struct profile_pipeline **order = must((void *)table_order(table->profile));
  for (size_t i = 0; order[i]; i++)
    put_pipeline(table, order[i], machine, level);
  free((void *)order);
  fputs("Bytes are those that the code issued, not memory traffic. A ? marks a row with too few\n"
        "samples to trust its rates; a row with none is left out.\n\n",
        table->stream);
  const char *cpu = table->profile->cpu;
  if (cpu && *cpu && !strstr(machine->name, cpu)) {
    table_put_warning(table,
                      "the machine file does not name the CPU that this profile was made on. "
                      "A roofline needs that machine's; prof estimate is for others.");
    fputc('\n', table->stream);
  }
  table_put_configuration(table);
  machine_put_table(table, machine);
}

static int run_roofline(const struct arguments *arguments) {
  const char *const *values = arguments->values;
  int level = arguments_choice(arguments, LEVEL);
  size_t rows = arguments_count(arguments, ROWS, 1, DEFAULT_ROWS);
  struct machine machine = machine_load(values[MACHINE]);
  machine_check_level(&machine, level);
  struct profile profile = reader_load(arguments->operands[0]);
  thread_work_gather(&profile);
  filter_apply(&(struct filter){values[PIPELINE], NULL, values[HIDE]}, &profile);
  work_require(&profile, arguments->operands[0]);

  FILE *stream = output_open(values[OUTPUT]);
  struct table_options options = table_defaults(stream);
  options.limits.max_rows = rows;
  if (values[JSON])
    document_write(bounds_describe(&machine, &profile, level), stream);
  else
    put_roofline(&(struct table){stream, &profile, &options}, &machine, level);
  output_close(stream);
  profile_free(&profile);
  machine_free(&machine);
  return STATUS_OK;
}

const struct command roofline_command = {
    .name = "roofline",
    .operands = "--machine FILE [FLAG...] FILE",
    .summary = "say whether compute or memory bounds each row, and how near it comes",
    .description =
        "For each row of a program that was built with the counters option: its intensity, FLOP/s\n"
        "and bandwidth, what bounds it, and its percent of that. prof html --machine plots them.",
    .examples = "  prof roofline app.json --machine here.machine\n"
                "  prof roofline app.json --machine here.machine --pipeline step --level L2\n",
    .flags = {[MACHINE] = MACHINE_FLAG,
              [LEVEL] = {"level", 0, LEVEL_CHOICES,
                         "where the data lies (default: the slowest that is fast enough)"},
              [PIPELINE] = PIPELINE_FLAG,
              [HIDE] = HIDE_FLAG,
              [ROWS] = {"rows", 'n', "COUNT", "show the longest COUNT rows (default 20)"},
              [JSON] = JSON_FLAG,
              [OUTPUT] = OUTPUT_FLAG},
    .min_operands = 1,
    .max_operands = 1,
    .takes_profiles = true,
    .run = run_roofline};
