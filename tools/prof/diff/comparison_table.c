// A comparison as a table.
#include "diff/comparison.h"
#include "model/text.h"
#include "support/failure.h"
#include "table/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Rows that moved a run by less than this share are left out.
static const double SMALLEST_CHANGE = 0.005;

static struct figure time_or_dash(double ns) {
  return ns > 0 ? figure_duration(ns) : (struct figure){"-"};
}

static struct figure signed_time(double ns) {
  struct figure figure;
  snprintf(figure.text, sizeof figure.text, "%c%.20s", ns < 0 ? '-' : '+',
           figure_duration(fabs(ns)).text);
  return figure;
}

static struct figure signed_percent(struct change change, double ns) {
  struct figure figure = {"-"};
  double percent = noise_percent(change, ns);
  if (isfinite(percent))
    snprintf(figure.text, sizeof figure.text, "%+.*f%%", fabs(percent) < 1000,
             fmin(percent, 99999));
  return figure;
}

static enum table_style style_of(struct change change) {
  if (!noise_is_exceeded(change))
    return STYLE_FAINT;
  return change.new_ns > change.old_ns ? STYLE_HOT : STYLE_GOOD;
}

static void put_run(const struct table *table, const struct pipeline_change *pipeline) {
  struct change run = pipeline->run;
  fprintf(table->stream, "  %s -> %s a run: ", figure_duration(run.old_ns).text,
          figure_duration(run.new_ns).text);
  table_set_style(table, run.noise_known ? style_of(run) : STYLE_PLAIN);
  fputs(signed_percent(run, run.new_ns - run.old_ns).text, table->stream);
  if (!run.noise_known)
    fputs(" (the noise is unknown: merge a few runs on each side to measure it)", table->stream);
  else
    fprintf(table->stream, ", %s (noise %s)",
            noise_is_exceeded(run) ? noise_verdict(run) : "within the noise",
            signed_percent(run, run.noise_ns).text + (run.old_ns > 0));
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);

  const struct profile_pipeline *old = pipeline->old;
  const struct profile_pipeline *new = pipeline->new;
  if (old->runs == 1 && new->runs == 1)
    return;
  struct paragraph line = {table->stream, 2, 0};
  paragraph_phrase(&line, "p50 %s -> %s,", figure_duration((double)old->p50_ns).text,
                   figure_duration((double)new->p50_ns).text);
  paragraph_phrase(&line, "p99 %s -> %s,", figure_duration((double)old->p99_ns).text,
                   figure_duration((double)new->p99_ns).text);
  paragraph_phrase(&line, "%s -> %s runs", figure_count(old->runs).text,
                   figure_count(new->runs).text);
  fputc('\n', table->stream);
}

static void put_row(const struct table *table, const struct pipeline_change *pipeline,
                    const struct row_change *row) {
  FILE *stream = table->stream;
  double change_ns = row->self.new_ns - row->self.old_ns;
  size_t used =
      (size_t)fprintf(stream, "  %7s  %7s  %8s  %7s  %7s  ", time_or_dash(row->self.old_ns).text,
                      time_or_dash(row->self.new_ns).text, signed_time(change_ns).text,
                      figure_duration(fmin(row->self.noise_ns, 1e19)).text,
                      signed_percent(pipeline->run, change_ns).text);
  table_set_style(table, style_of(row->self));
  if (noise_is_exceeded(row->self))
    used += (size_t)fprintf(stream, "%s%s ", noise_verdict(row->self),
                            row->self.noise_known ? " " : "?");
  else
    used += (size_t)fprintf(stream, "%8s", "");
  table_set_style(table, STYLE_PLAIN);
  used += text_put_name(stream, row->name, TEXT_COLUMNS - used);
  static const char within[] = "  in ";
  if (row->caller && used + strlen(within) + 8 <= TEXT_COLUMNS) {
    table_set_style(table, STYLE_FAINT);
    fputs(within, stream);
    text_put_name(stream, row->caller, TEXT_COLUMNS - used - strlen(within));
    table_set_style(table, STYLE_PLAIN);
  }
  fputc('\n', stream);
}

static void put_rows(const struct table *table, const struct pipeline_change *pipeline,
                     size_t max_rows) {
  for (size_t i = 0; i < pipeline->row_count && i < max_rows; i++) {
    const struct row_change *row = &pipeline->rows[i];
    if (max_rows != SIZE_MAX &&
        fabs(row->self.new_ns - row->self.old_ns) < SMALLEST_CHANGE * pipeline->run.old_ns)
      return;
    if (i == 0) {
      table_set_style(table, STYLE_FAINT);
      fprintf(table->stream, "\n  %7s  %7s  %8s  %7s  %7s  %-8s%s", "old", "new", "change", "noise",
              "of run", "", "self time in each run");
      table_set_style(table, STYLE_PLAIN);
      fputc('\n', table->stream);
    }
    put_row(table, pipeline, row);
  }
}

static void put_pipeline(const struct table *table, const struct pipeline_change *pipeline,
                         size_t max_rows) {
  table_put_pipeline_title(table, pipeline->new ? pipeline->new : pipeline->old);
  if (pipeline->old && pipeline->new) {
    put_run(table, pipeline);
    put_rows(table, pipeline, max_rows);
  } else {
    fprintf(table->stream, "  only in the %s profile, at %s a run\n", pipeline->old ? "old" : "new",
            figure_duration(pipeline->run.old_ns + pipeline->run.new_ns).text);
  }
}

static void put_differences(const struct table *table, const json_t *differences) {
  for (size_t i = 0; i < json_array_size(differences); i++) {
    const json_t *difference = json_array_get(differences, i);
    char *text = must_format("The configurations differ in %s: %s -> %s",
                             json_string_value(json_object_get(difference, "key")),
                             json_string_value(json_object_get(difference, "old")),
                             json_string_value(json_object_get(difference, "new")));
    if (i == 0)
      fputc('\n', table->stream);
    table_put_warning(table, text);
    free(text);
  }
}

void comparison_put_table(const struct comparison *comparison, size_t max_rows, FILE *stream) {
  struct table_options options = table_defaults(stream);
  struct table table = {stream, comparison->new, &options};
  for (size_t i = 0; i < comparison->pipeline_count; i++) {
    if (i)
      fputc('\n', stream);
    put_pipeline(&table, &comparison->pipelines[i], max_rows);
  }
  put_differences(&table, comparison->differences);
}
