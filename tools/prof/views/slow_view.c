// prof report --slow: the slowest runs beside the typical ones, and one by one.
#include "model/confidence.h"
#include "model/labels.h"
#include "model/text.h"
#include "model/threads.h"
#include "support/document.h"
#include "views/slice_views.h"
#include "views/slow_runs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
  DEEPEST_INDENT = 20,
  STEP_NAME_COLUMNS = 45,
  MOST_HOTTEST_COLUMNS = 36,
  LEAST_NAME_COLUMNS = 16
};

static const char *const verdict_names[] = {[SLOW_STAGE] = "stage",
                                            [SLOW_SPREAD] = "spread",
                                            [SLOW_UNSURE] = "unsure",
                                            [SLOW_SAMPLED] = "sampled"};

static bool applies(const struct profile_pipeline *pipeline, const struct slice_options *options) {
  (void)options;
  return pipeline->slices && pipeline->slices->band_count;
}

static bool names_a_row(const struct slow_contrast *contrast) {
  return contrast->verdict == SLOW_STAGE || contrast->verdict == SLOW_SPREAD;
}

static struct figure mean_run(const struct profile_pipeline *slice) {
  return figure_duration(slow_runs_per_run(slice, slice->wall_ns));
}

static struct figure signed_duration(double ns) {
  struct figure figure;
  snprintf(figure.text, sizeof figure.text, "%c%.20s", ns <= -0.5 ? '-' : '+',
           figure_duration(fabs(ns)).text);
  return figure;
}

static double named_share(const struct slow_contrast *contrast,
                          const struct profile_pipeline *slice) {
  const struct profile_row *row = &slice->rows[contrast->row];
  return confidence_share(slice, contrast->row ? row->total_ns : row->self_ns).value;
}

// The owner's wait that another thread's row explains.
static const struct profile_row *wait_of(const struct profile_row *rows,
                                         const struct profile_row *thread) {
  const struct profile_row *wait = &rows[thread->parent];
  while ((thread = slow_runs_thread_of(rows, wait)))
    wait = &rows[thread->parent];
  return wait;
}

// These texts are from malloc. A row's place is left out before the row's own name would be cut.
static char *placed(const char *name, const struct profile_row *caller,
                    const struct profile_row *thread, size_t room) {
  char *text = must_format("%s%s%s%s%s%s%s", name, caller ? " (in " : "",
                           caller ? labels_brief(caller).text : "", caller && thread ? ", on " : "",
                           thread && !caller ? " (on " : "",
                           thread ? labels_brief(thread).text : "", caller || thread ? ")" : "");
  if (text_width(text) <= room)
    return text;
  free(text);
  return must_format("%s%s", name, thread ? " (another thread)" : "");
}

static char *named_row(const struct slow_contrast *contrast, size_t room) {
  const struct profile_row *rows = contrast->slow.rows;
  const struct profile_row *row = &rows[contrast->row];
  if (row->parent < 0)
    return must_format("%s (its own code)", labels_brief(row).text);
  const struct profile_row *thread =
      row->kind == ROW_THREAD ? NULL : slow_runs_thread_of(rows, row);
  const struct profile_row *caller = &rows[row->parent];
  bool says_more = row->parent > 0 && caller != thread &&
                   !threads_is_start(&contrast->slow, caller) && (!thread || room == SIZE_MAX);
  return placed(labels_brief(row).text, says_more ? caller : NULL, thread, room);
}

// Who waited for whom, from the owner to the thread of the named row. Empty for the owner's rows.
static char *waits_of(const struct slow_contrast *contrast) {
  const struct profile_row *rows = contrast->slow.rows;
  char *text = must_copy("");
  const struct profile_row *thread = slow_runs_thread_of(rows, &rows[contrast->row]);
  while (thread) {
    const struct profile_row *wait = &rows[thread->parent];
    const struct profile_row *waiter = slow_runs_thread_of(rows, wait);
    double extra_ns = slow_runs_extra(contrast, (size_t)thread->parent).ns;
    char *longer =
        must_format("%s%s waits %s longer in %s for %s%s", waiter ? ", which" : " ",
                    waiter ? "" : labels_brief(wait->parent < 0 ? wait : &rows[wait->parent]).text,
                    figure_duration(fmax(extra_ns, 0)).text, row_label(wait),
                    labels_brief(thread).text, *text ? text : ".");
    free(text);
    text = longer;
    thread = waiter;
  }
  return text;
}

static char *summary_of(const struct slow_contrast *contrast) {
  const struct profile_pipeline *slow = &contrast->slow;
  const struct profile_pipeline *typical = &contrast->typical;
  return must_format(
      "The slowest %.2g%% (%s of %s or more, %s) took %s a run. The typical %s (%s) took %s.",
      100 * (double)slow->runs / (double)(slow->runs + typical->runs),
      figure_things(slow->runs, "run", "runs").text, figure_duration((double)slow->min_ns).text,
      figure_things(slow->samples, "sample", "samples").text, mean_run(slow).text,
      figure_count(typical->runs).text, figure_things(typical->samples, "sample", "samples").text,
      mean_run(typical).text);
}

static char *finding_of(const struct slow_contrast *contrast) {
  if (contrast->verdict == SLOW_UNSURE)
    return must_copy("No row clearly accounts for the difference. For more samples of slow runs, "
                     "run for longer or raise PROF_RATE.");
  if (contrast->verdict == SLOW_SAMPLED)
    return must_copy("No row stands out. These runs hold more samples than their time accounts "
                     "for, so many are slow only because they waited for the sampler. Give it a "
                     "free core, or lower PROF_RATE.");
  struct slow_extra extra = slow_runs_named_extra(contrast);
  char *name = named_row(contrast, SIZE_MAX);
  char *shares =
      contrast->verdict == SLOW_STAGE
          ? must_format("It is %.0f%% of a slow run and %.0f%% of a typical one.%s",
                        100 * named_share(contrast, &contrast->slow),
                        100 * named_share(contrast, &contrast->typical),
                        contrast->is_oversampled ? " Waiting for the sampler adds to these runs."
                                                 : "")
          : must_copy(
                slow_runs_names_a_wait(contrast)
                    ? "Typical runs wait there too, but not as long."
                    : "But its share of a slow run is not clearly larger than usual: the whole run "
                      "may be slower, from a larger input or a busy machine.");
  char *waits = waits_of(contrast);
  char *text =
      must_format("Of the extra %s, %s is in %s, with a 95%% interval of %s to %s%s%s %s",
                  figure_duration(slow_runs_extra(contrast, 0).ns).text,
                  figure_duration(extra.ns).text, name, figure_duration(fmax(0, extra.low_ns)).text,
                  figure_duration(extra.high_ns).text, *waits ? ":" : ".", waits, shares);
  free(waits);
  free(name);
  free(shares);
  return text;
}

// Null unless a step of the tail names a stage that the slowest runs do not.
static char *aside_of(const struct slow_analysis *analysis) {
  const struct slow_contrast *step = analysis->costliest;
  if (!step || (analysis->slowest.verdict == SLOW_STAGE && analysis->slowest.row == step->row))
    return NULL;
  char *name = named_row(step, SIZE_MAX);
  char *waits = waits_of(step);
  char *text = must_format(
      "In the %s of %s to %s, %s stands out: it is %.0f%% of them and %.0f%% of shorter ones.%s%s",
      figure_things(step->slow.runs, "run", "runs").text,
      figure_duration((double)step->slow.min_ns).text,
      figure_duration((double)step->slow.max_ns).text, name, 100 * named_share(step, &step->slow),
      100 * named_share(step, &step->typical), *waits ? " There," : "", waits);
  free(waits);
  free(name);
  return text;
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
      slow_runs_per_run(typical, row ? typical->rows[row].total_ns : typical->wall_ns));
  bool is_named =
      row && contrast->verdict == SLOW_STAGE && line->row == &contrast->slow.rows[contrast->row];
  table_set_style(table, is_named ? STYLE_HOT : STYLE_PLAIN);
  int used =
      fprintf(table->stream, "  %7s  %7s  %8s  %8s %2s %-8s  %*s",
              figure_duration(slow_runs_per_run(&contrast->slow, line->total_ns)).text,
              typical->samples || !row ? usual.text : "-", signed_duration(extra.ns).text,
              row ? signed_duration(extra.low_ns).text : "", row ? "to" : "",
              row ? signed_duration(extra.high_ns).text : "",
              line->depth < DEEPEST_INDENT / step ? (int)(step * line->depth) : DEEPEST_INDENT, "");
  table_put_names(table->stream, &contrast->slow, line, room_after((size_t)used));
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
}

static void put_contrast(const struct table *table, const struct slow_analysis *analysis,
                         const struct slice_options *options) {
  const struct slow_contrast *contrast = &analysis->slowest;
  char *texts[] = {summary_of(contrast), finding_of(contrast), aside_of(analysis)};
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

static char *step_finding(const struct slow_contrast *step) {
  static const char *const others[] = {[SLOW_SPREAD] = "(no row's share is clearly larger)",
                                       [SLOW_UNSURE] = "(too few samples)",
                                       [SLOW_SAMPLED] = "(delayed by the sampler)"};
  if (step->verdict != SLOW_STAGE && !slow_runs_names_a_wait(step))
    return must_copy(others[step->verdict]);
  char *name = named_row(step, STEP_NAME_COLUMNS);
  char *text = must_format("%s %s", signed_duration(slow_runs_named_extra(step).ns).text, name);
  free(name);
  return text;
}

static void put_steps(const struct table *table, const struct slow_analysis *analysis) {
  slice_put_heading(table, "  %-18s  %11s  %9s  %s", "the tail, by time", "runs", "samples",
                    "what stands out from shorter runs");
  for (size_t i = 0; i < analysis->step_count; i++) {
    const struct profile_pipeline *slow = &analysis->steps[i].slow;
    char *finding = step_finding(&analysis->steps[i]);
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

// A run has only the name of its hottest row, and maybe its symbol. The pipeline's rows of that
// name give its label, and its thread, as far as they agree. From malloc; null if the run has none.
static char *hottest_label(const struct profile_pipeline *pipeline,
                           const struct profile_slow_run *run) {
  const char *label = NULL;
  const struct profile_row *thread = NULL;
  for (size_t i = 0; run->hottest && i < pipeline->row_count; i++) {
    const struct profile_row *row = &pipeline->rows[i];
    if (!row->self_ns || strcmp(row->name, run->hottest) != 0 ||
        (run->hottest_symbol && strcmp(row->symbol, run->hottest_symbol) != 0))
      continue;
    const struct profile_row *its =
        row->kind == ROW_THREAD ? NULL : slow_runs_thread_of(pipeline->rows, row);
    if (label && strcmp(label, row_label(row)) != 0)
      return must_copy(run->hottest);
    thread =
        !label || (thread && its && strcmp(row_label(thread), row_label(its)) == 0) ? its : NULL;
    label = row_label(row);
  }
  return label ? placed(label, NULL, thread, MOST_HOTTEST_COLUMNS) : must_copy(run->hottest);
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
    char *hottest = hottest_label(pipeline, &slices->slowest[i]);
    size_t width = hottest ? text_width(hottest) : 0;
    columns = width > columns ? width : columns;
    free(hottest);
  }
  columns = columns < MOST_HOTTEST_COLUMNS ? columns : MOST_HOTTEST_COLUMNS;
  slice_put_heading(table, "  %7s  %11s  %12s  %7s  %-*s parameters", "slowest", "started",
                    "at (UTC)", "samples", (int)(columns + sizeof "100% " - 1), "mostly in");
  for (size_t i = 0; i < slices->slowest_count; i++) {
    char *hottest = hottest_label(pipeline, &slices->slowest[i]);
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
  return must(json_pack("{ss ss* sf sf sf}", "name", row->name, "label", row->label.text,
                        "extra_ns", extra.ns, "extra_low_ns", extra.low_ns, "extra_high_ns",
                        extra.high_ns));
}

static json_t *describe_line(const struct slow_contrast *contrast, const struct view_line *line) {
  size_t row = (size_t)(line->row - contrast->slow.rows);
  const struct profile_pipeline *typical = &contrast->typical;
  json_t *object = describe_extra(line->row, slow_runs_extra(contrast, row));
  double typical_ns =
      slow_runs_per_run(typical, row ? typical->rows[row].total_ns : typical->wall_ns);
  json_object_update_new(
      object, json_pack("{ss si sb sf so}", "kind", profile_kind_names[line->row->kind], "depth",
                        (int)line->depth, "named", names_a_row(contrast) && row == contrast->row,
                        "slow_ns", slow_runs_per_run(&contrast->slow, line->total_ns), "typical_ns",
                        document_number(typical->samples || !row ? typical_ns : NAN)));
  return object;
}

static json_t *describe_contrast(const struct slow_contrast *contrast) {
  json_t *object =
      must(json_pack("{so so ss sb}", "slow", slice_describe(&contrast->slow), "typical",
                     slice_describe(&contrast->typical), "verdict",
                     verdict_names[contrast->verdict], "oversampled", contrast->is_oversampled));
  if (!names_a_row(contrast))
    return object;
  const struct profile_row *rows = contrast->slow.rows;
  const struct profile_row *thread = slow_runs_thread_of(rows, &rows[contrast->row]);
  json_t *row = describe_extra(&rows[contrast->row], slow_runs_named_extra(contrast));
  if (thread)
    json_object_update_new(
        row, json_pack("{ss ss}", "thread", thread->name, "wait", wait_of(rows, thread)->name));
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
    set_text(object, "finding", step_finding(&analysis->steps[i]));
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
  set_text(object, "hottest_label", hottest_label(pipeline, run));
  return object;
}

static json_t *describe_headline(const struct slow_analysis *analysis,
                                 const struct slice_options *options) {
  const struct slow_contrast *contrast = &analysis->slowest;
  json_t *object = describe_contrast(contrast);
  set_text(object, "summary", summary_of(contrast));
  set_text(object, "finding", finding_of(contrast));
  set_text(object, "aside", aside_of(analysis));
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
