// prof report --slow: the slowest runs beside the typical ones, and one by one.
#include "model/text.h"
#include "support/document.h"
#include "views/slice_views.h"
#include "views/slow_words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { DEEPEST_INDENT = 20, LEAST_NAME_COLUMNS = 16 };

static const char *const verdict_names[] = {[SLOW_STAGE] = "stage",
                                            [SLOW_SPREAD] = "spread",
                                            [SLOW_UNSURE] = "unsure",
                                            [SLOW_SAMPLED] = "sampled"};

static bool applies(const struct profile_pipeline *pipeline, const struct slice_options *options) {
  (void)options;
  return pipeline->slices && pipeline->slices->band_count;
}

static struct view lines_of(const struct slow_contrast *contrast,
                            const struct slice_options *options, bool may_join) {
  struct view lines = {0};
  struct view_limits limits = options->table.limits;
  limits.joins_chains &= may_join;
  if (contrast->slow.rows[0].total_ns && !view_tree(&contrast->slow, &limits, &lines))
    fail("out of memory");
  return lines;
}

static size_t room_after(size_t used) {
  return used + LEAST_NAME_COLUMNS < TEXT_COLUMNS ? TEXT_COLUMNS - used : LEAST_NAME_COLUMNS;
}

static void put_line(const struct table *table, const struct slow_contrast *contrast,
                     const struct view_line *line, uint32_t step) {
  size_t row = (size_t)((line->head ? line->head : line->row) - contrast->slow.rows);
  const struct profile_pipeline *typical = &contrast->typical;
  struct slow_extra extra = slow_runs_extra(contrast, row);
  struct figure usual = figure_duration(
      slow_runs_per_run(typical, row ? row_known_ns(&typical->rows[row]) : typical->wall_ns));
  bool is_named =
      row && contrast->verdict == SLOW_STAGE && line->row == &contrast->slow.rows[contrast->row];
  table_set_style(table, is_named ? STYLE_HOT : STYLE_PLAIN);
  int used =
      fprintf(table->stream, "  %7s  %7s  %8s  %8s %2s %-8s  %*s",
              figure_duration(slow_runs_per_run(&contrast->slow, line->share_ns)).text,
              typical->samples || !row ? usual.text : "-", slow_signed_duration(extra.ns).text,
              row ? slow_signed_duration(extra.low_ns).text : "", row ? "to" : "",
              row ? slow_signed_duration(extra.high_ns).text : "",
              line->depth < DEEPEST_INDENT / step ? (int)(step * line->depth) : DEEPEST_INDENT, "");
  const char *note = line->is_partial ? " (self)" : "";
  table_put_names(table->stream, &contrast->slow, line, room_after((size_t)used + strlen(note)));
  fputs(note, table->stream);
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
}

static void put_contrast(const struct table *table, const struct slow_analysis *analysis,
                         const struct slice_options *options) {
  const struct slow_contrast *contrast = &analysis->slowest;
  char *texts[] = {slow_summary(contrast), slow_finding(contrast), slow_aside(analysis)};
  for (int i = 0; i < 3 && texts[i]; i++) {
    slice_put_prose(table, "%s", texts[i]);
    free(texts[i]);
  }
  struct view lines = lines_of(contrast, options, true);
  if (lines.count)
    slice_put_heading(table, "  %7s  %7s  %8s  %-20s  %s", "slow", "typical", "extra",
                      "    95% interval", "call tree, in time a run");
  uint32_t step = 2;
  for (size_t i = 0; i < lines.count; i++)
    step = lines.lines[i].depth > DEEPEST_INDENT / 2 ? 1 : step;
  for (size_t i = 0; i < lines.count; i++)
    if (lines.lines[i].row)
      put_line(table, contrast, &lines.lines[i], step);
  free(lines.lines);
}

static void put_steps(const struct table *table, const struct slow_analysis *analysis) {
  slice_put_heading(table, "  %-18s  %11s  %9s  %s", "the tail, by time", "runs", "samples",
                    "what stands out from shorter runs");
  for (size_t i = 0; i < analysis->step_count; i++) {
    const struct profile_pipeline *slow = &analysis->steps[i].slow;
    char *finding = slow_step_finding(&analysis->steps[i]);
    int used = fprintf(table->stream, "  %7s to %7s  %11s  %9s  ",
                       figure_duration((double)slow->min_ns).text,
                       figure_duration((double)slow->max_ns).text, figure_count(slow->runs).text,
                       figure_count(slow->samples).text);
    text_put(table->stream, finding, room_after((size_t)used));
    fputc('\n', table->stream);
    free(finding);
  }
}

static struct figure time_of_day(uint64_t unix_us) {
  struct figure figure = {"-"};
  time_t seconds = (time_t)(unix_us / 1000000);
  struct tm parts;
  if (unix_us && gmtime_r(&seconds, &parts))
    snprintf(figure.text, sizeof figure.text, "%02d:%02d:%02d.%03d", parts.tm_hour, parts.tm_min,
             parts.tm_sec, (int)(unix_us / 1000 % 1000));
  return figure;
}

static void put_run(const struct table *table, const struct profile_slow_run *run,
                    const char *hottest, size_t name_columns) {
  FILE *stream = table->stream;
  size_t used =
      (size_t)fprintf(stream, "  %7s  %9.3f s  %12s  %7s  ",
                      figure_duration((double)run->wall_ns).text, (double)run->start_ns / 1e9,
                      time_of_day(run->start_unix_us).text, figure_count(run->samples).text);
  size_t indent = used + name_columns + sizeof "100% ";
  if (run->hottest) {
    used += (size_t)fprintf(stream, "%4s ", slice_percent(run->hottest_share, run->samples).text);
    used += text_put_name(stream, hottest, name_columns);
  }
  struct paragraph line = {stream, indent, used};
  if (table->profile->source_count)
    paragraph_phrase(&line, "%s%s", table_source_name(&table->profile->sources[run->source]).text,
                     run->parameter_count ? ":" : "");
  for (size_t i = 0; i < run->parameter_count; i++) {
    const struct profile_value *value = &run->parameters[i];
    const char *comma = i + 1 < run->parameter_count ? "," : "";
    if (value->text)
      paragraph_phrase(&line, "%s = %s%s", value->name, value->text, comma);
    else
      paragraph_phrase(&line, "%s = %.15g%s", value->name, value->number, comma);
  }
  fputc('\n', stream);
}

static void put_runs(const struct table *table, const struct profile_pipeline *pipeline) {
  const struct profile_slices *slices = pipeline->slices;
  size_t columns = sizeof "mostly in" - sizeof "100% ";
  for (size_t i = 0; i < slices->slowest_count; i++) {
    char *hottest = slow_hottest_label(pipeline, &slices->slowest[i]);
    size_t width = hottest ? text_width(hottest) : 0;
    columns = width > columns ? width : columns;
    free(hottest);
  }
  columns = columns < MOST_HOTTEST_COLUMNS ? columns : MOST_HOTTEST_COLUMNS;
  slice_put_heading(table, "  %7s  %11s  %12s  %7s  %-*s parameters", "slowest", "started",
                    "at (UTC)", "samples", (int)(columns + sizeof "100% " - 1), "mostly in");
  for (size_t i = 0; i < slices->slowest_count; i++) {
    char *hottest = slow_hottest_label(pipeline, &slices->slowest[i]);
    put_run(table, &slices->slowest[i], hottest, columns);
    free(hottest);
  }
}

static void put(const struct table *table, const struct profile_pipeline *pipeline,
                const struct slice_options *options) {
  struct slow_analysis analysis = slow_runs_analyse(pipeline->slices, options->slow_share);
  fputc('\n', table->stream);
  if (analysis.has_slow)
    put_contrast(table, &analysis, options);
  else
    slice_put_prose(table, "No runs stand apart as slow.");
  if (analysis.step_count > 1)
    put_steps(table, &analysis);
  if (pipeline->slices->slowest_count)
    put_runs(table, pipeline);
  slow_runs_free(&analysis);
}

static json_t *describe_extra(const struct profile_row *row, struct slow_extra extra) {
  return must(json_pack("{ss ss* so* sf sf sf}", "name", row->name, "label", row->label.text,
                        "partial", row->is_partial ? json_true() : NULL, "extra_ns", extra.ns,
                        "extra_low_ns", extra.low_ns, "extra_high_ns", extra.high_ns));
}

static json_t *describe_line(const struct slow_contrast *contrast, const struct view_line *line) {
  size_t row = (size_t)(line->row - contrast->slow.rows);
  const struct profile_pipeline *typical = &contrast->typical;
  json_t *object = describe_extra(line->row, slow_runs_extra(contrast, row));
  double typical_ns =
      slow_runs_per_run(typical, row ? row_known_ns(&typical->rows[row]) : typical->wall_ns);
  json_object_update_new(object,
                         json_pack("{ss si sb sf so}", "kind", profile_kind_names[line->row->kind],
                                   "depth", (int)line->depth, "named",
                                   slow_names_a_row(contrast) && row == contrast->row, "slow_ns",
                                   slow_runs_per_run(&contrast->slow, line->share_ns), "typical_ns",
                                   document_number(typical->samples || !row ? typical_ns : NAN)));
  return object;
}

static json_t *describe_contrast(const struct slow_contrast *contrast) {
  json_t *object =
      must(json_pack("{so so ss sb}", "slow", slice_describe(&contrast->slow), "typical",
                     slice_describe(&contrast->typical), "verdict",
                     verdict_names[contrast->verdict], "oversampled", contrast->is_oversampled));
  if (!slow_names_a_row(contrast))
    return object;
  const struct profile_row *rows = contrast->slow.rows;
  const struct profile_row *thread = slow_runs_thread_of(rows, &rows[contrast->row]);
  json_t *row = describe_extra(&rows[contrast->row], slow_runs_named_extra(contrast));
  if (thread)
    json_object_update_new(row, json_pack("{ss ss}", "thread", thread->name, "wait",
                                          slow_wait_of(rows, thread)->name));
  document_set(object, "row", row);
  return object;
}

static void set_text(json_t *object, const char *key, char *text) {
  if (text)
    document_set(object, key, json_string(text));
  free(text);
}

static json_t *describe_steps(const struct slow_analysis *analysis) {
  json_t *array = json_array();
  for (size_t i = 0; i < analysis->step_count; i++) {
    json_t *object = describe_contrast(&analysis->steps[i]);
    set_text(object, "finding", slow_step_finding(&analysis->steps[i]));
    document_append(array, object);
  }
  return array;
}

static json_t *describe_run(const struct profile *profile, const struct profile_pipeline *pipeline,
                            const struct profile_slow_run *run) {
  json_t *parameters = json_object();
  for (size_t i = 0; i < run->parameter_count; i++) {
    const struct profile_value *value = &run->parameters[i];
    document_set(parameters, value->name,
                 value->text ? json_string(value->text) : document_number(value->number));
  }
  json_t *object =
      json_pack("{sI sI sI sI ss* so* so* so}", "wall_ns", (json_int_t)run->wall_ns, "start_ns",
                (json_int_t)run->start_ns, "start_unix_us", (json_int_t)run->start_unix_us,
                "samples", (json_int_t)run->samples, "hottest", run->hottest, "hottest_share",
                run->hottest ? json_real(run->hottest_share) : NULL, "source",
                profile->source_count ? json_integer(run->source) : NULL, "parameters", parameters);
  set_text(object, "hottest_label", slow_hottest_label(pipeline, run));
  return object;
}

static json_t *describe_headline(const struct slow_analysis *analysis,
                                 const struct slice_options *options) {
  const struct slow_contrast *contrast = &analysis->slowest;
  json_t *object = describe_contrast(contrast);
  set_text(object, "summary", slow_summary(contrast));
  set_text(object, "finding", slow_finding(contrast));
  set_text(object, "aside", slow_aside(analysis));
  json_t *rows = json_array();
  struct view lines = lines_of(contrast, options, false);
  for (size_t i = 0; i < lines.count; i++)
    if (lines.lines[i].row)
      document_append(rows, describe_line(contrast, &lines.lines[i]));
  free(lines.lines);
  document_set(object, "rows", rows);
  return object;
}

static json_t *describe(const struct profile *profile, const struct profile_pipeline *pipeline,
                        const struct slice_options *options) {
  const struct profile_slices *slices = pipeline->slices;
  struct slow_analysis analysis = slow_runs_analyse(slices, options->slow_share);
  json_t *object = analysis.has_slow ? describe_headline(&analysis, options)
                                     : json_pack("{ss}", "verdict", "alike");
  document_set(object, "tail", describe_steps(&analysis));
  slow_runs_free(&analysis);
  json_t *runs = json_array();
  for (size_t i = 0; i < slices->slowest_count; i++)
    document_append(runs, describe_run(profile, pipeline, &slices->slowest[i]));
  document_set(object, "slowest", runs);
  return object;
}

const struct slice_view slow_view = {"slow", applies, put, describe};
