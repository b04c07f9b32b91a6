// A comparison as a table.
#include "diff/comparison.h"
#include "diff/scaling.h"
#include "model/labels.h"
#include "model/text.h"
#include "support/failure.h"
#include "table/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_NAME_COLUMNS = 14, DEEPEST_INDENT = 16 };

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

static const char *unit_of(const struct pipeline_change *pipeline) {
  return pipeline->table->thread_count ? "in all" : "a run";
}

static void put_run(const struct table *table, const struct pipeline_change *pipeline) {
  struct change run = pipeline->run;
  fprintf(table->stream, "  %s -> %s %s: ", figure_duration(run.old_ns).text,
          figure_duration(run.new_ns).text, unit_of(pipeline));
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
  if (new->thread_count) {
    fprintf(table->stream, "  %.6g -> %.6g threads\n",
            (double)old->thread_count / fmax(1, old->source_count),
            (double)new->thread_count / fmax(1, new->source_count));
    return;
  }
  struct paragraph line = {table->stream, 2, 0};
  paragraph_phrase(&line, "p50 %s -> %s,", figure_duration((double)old->p50_ns).text,
                   figure_duration((double)new->p50_ns).text);
  paragraph_phrase(&line, "p99 %s -> %s,", figure_duration((double)old->p99_ns).text,
                   figure_duration((double)new->p99_ns).text);
  paragraph_phrase(&line, "%s -> %s runs", figure_count(old->runs).text,
                   figure_count(new->runs).text);
  fputc('\n', table->stream);
}

static void put_heading(const struct table *table, const char *heading) {
  table_set_style(table, STYLE_FAINT);
  fprintf(table->stream, "\n%s", heading);
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
}

static const struct profile_row *caller_above(const struct pipeline_change *pipeline,
                                              const struct row_change *change,
                                              const struct profile_row *row) {
  const struct profile_row *rows = change->new ? pipeline->new->rows : pipeline->old->rows;
  return row->parent < 0 ? NULL : &rows[row->parent];
}

// Where other listed rows have the same label and caller: the outer caller that tells it from them.
static const struct profile_row *telling_caller(const struct pipeline_change *pipeline,
                                                const struct row_change *change,
                                                struct row_change *const *listed) {
  const struct profile_row *telling = NULL;
  for (; *listed; listed++) {
    if (*listed == change || !(*listed)->caller || (*listed)->function != change->function)
      continue;
    const struct profile_row *ours = change->caller;
    const struct profile_row *theirs = (*listed)->caller;
    while (ours && theirs && strcmp(row_label(ours), row_label(theirs)) == 0) {
      ours = caller_above(pipeline, change, ours);
      theirs = caller_above(pipeline, *listed, theirs);
    }
    if (ours && ours != change->caller && (!telling || ours < telling))
      telling = ours;
  }
  return telling;
}

// Up to three names share the room. Each gets what it needs, or else an even part of what is left.
static void put_names(const struct table *table, const struct profile_row *const *rows,
                      size_t count, size_t room) {
  static const char *const links[] = {"", "  in ", " under "};
  for (size_t i = 0; i < count; i++) {
    size_t reserved = 0;
    for (size_t later = i + 1; later < count; later++)
      reserved += strlen(links[later]) +
                  (size_t)fmin((double)labels_least_width(rows[later]), LEAST_NAME_COLUMNS);
    room -= (size_t)fprintf(table->stream, "%s", links[i]);
    room -= labels_put(table->stream, rows[i], room - reserved);
    table_set_style(table, STYLE_FAINT);
  }
}

static size_t put_verdict(const struct table *table, const struct row_change *change, bool is_row) {
  char verdict[16] = "";
  bool is_judged = !(is_row && change->has_moved);
  if (!is_judged)
    strcpy(verdict, "moved");
  else if (noise_is_exceeded(change->self))
    snprintf(verdict, sizeof verdict, "%s%s", noise_verdict(change->self),
             change->self.noise_known ? "" : "?");
  table_set_style(table, is_judged ? style_of(change->self) : STYLE_FAINT);
  size_t used = (size_t)fprintf(table->stream, "%-8s", verdict);
  table_set_style(table, STYLE_PLAIN);
  return used;
}

static void put_change(const struct table *table, const struct pipeline_change *pipeline,
                       const struct row_change *change, struct row_change *const *listed) {
  FILE *stream = table->stream;
  double change_ns = comparison_growth_ns(change);
  bool is_row =
      change->caller || (change >= pipeline->rows && change < pipeline->rows + pipeline->row_count);
  size_t used =
      (size_t)fprintf(stream, "  %7s  %7s  %8s  %7s  %7s  ", time_or_dash(change->self.old_ns).text,
                      time_or_dash(change->self.new_ns).text, signed_time(change_ns).text,
                      figure_duration(fmin(change->self.noise_ns, 1e19)).text,
                      signed_percent(pipeline->run, change_ns).text);
  used += put_verdict(table, change, is_row);
  char note[48] = "";
  if (!is_row && change->row_count > 1)
    snprintf(note, sizeof note, "  in %.26s places", figure_count(change->row_count).text);
  else if (!is_row && change->has_moved)
    strcpy(note, "  (moved)");
  const struct profile_row *names[] = {change->row, change->caller,
                                       change->caller ? telling_caller(pipeline, change, listed)
                                                      : NULL};
  size_t room = TEXT_COLUMNS - used - strlen(note);
  size_t count = 1 + (size_t)(names[1] != NULL) + (size_t)(names[2] != NULL);
  // The one caller of a function is not worth cutting a name for.
  if (count == 2 && pipeline->functions[change->function].row_count < 2 &&
      labels_least_width(names[0]) + strlen("  in ") + labels_least_width(names[1]) > room)
    count = 1;
  put_names(table, names, count, room);
  fputs(note, stream);
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', stream);
}

static void put_changes(const struct table *table, const struct pipeline_change *pipeline) {
  enum { MOST_TOLD_APART = 1000 }; // each row is held against all others
  struct row_change **listed = comparison_listed(pipeline);
  size_t count = 0;
  while (listed[count])
    count++;
  if (count)
    put_heading(
        table,
        pipeline->table->thread_count
            ? "      old      new    change    noise   of all          self time in all threads"
            : "      old      new    change    noise   of run          self time in each run");
  for (size_t i = 0; i < count; i++)
    put_change(table, pipeline, listed[i], count <= MOST_TOLD_APART ? listed : listed + count);
  if (count && pipeline->unlisted)
    fprintf(table->stream, "%54s(%s)\n", "",
            figure_things(pipeline->unlisted, "more change", "more changes").text);
  free(listed);
}

static void put_phase(const struct table *table, const struct comparison *comparison,
                      const struct phase *phase, bool is_worst) {
  struct scaling scaling = scaling_of(comparison, phase->change->total);
  int indent = phase->depth < DEEPEST_INDENT / 2 ? 2 * (int)phase->depth : DEEPEST_INDENT;
  table_set_style(table, is_worst ? STYLE_HOT : STYLE_PLAIN);
  int used = fprintf(table->stream, "  %7s  %7s  %7.2fx  %9.0f%%  %7s  %*s",
                     figure_duration(scaling.few_ns).text, figure_duration(scaling.many_ns).text,
                     fmin(scaling.speedup, 9999), fmin(100 * scaling.efficiency, 999999),
                     time_or_dash(scaling.lost_ns).text, indent, "");
  labels_put(table->stream, phase->change->row, (size_t)(TEXT_COLUMNS - used));
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
}

static void put_scaling(const struct table *table, const struct comparison *comparison,
                        const struct pipeline_change *pipeline) {
  struct phase *phases = scaling_phases(pipeline);
  double lost_ns = 0;
  const struct phase *worst = scaling_worst(comparison, phases, &lost_ns);
  double few = fmin(comparison->old_threads, comparison->new_threads);
  double many = fmax(comparison->old_threads, comparison->new_threads);
  char *heading = must_format(
      "  %7s  %7s  speed-up  efficiency     lost  total time, from %.0f to %.0f threads",
      few == comparison->old_threads ? "old" : "new",
      few == comparison->old_threads ? "new" : "old", few, many);
  if (phases->change)
    put_heading(table, heading);
  for (const struct phase *phase = phases; phase->change; phase++)
    put_phase(table, comparison, phase, phase == worst);
  if (worst) {
    struct paragraph line = {table->stream, 2, 0};
    paragraph_words(&line, row_label(worst->change->row));
    paragraph_phrase(&line, "scales worst:");
    paragraph_phrase(&line, "it loses %s of each %s run", figure_duration(lost_ns).text,
                     figure_duration(scaling_of(comparison, pipeline->run).many_ns).text);
    paragraph_phrase(&line, "against perfect scaling.");
    fputc('\n', table->stream);
  }
  free(heading);
  free(phases);
}

static void put_pipeline(const struct table *table, const struct comparison *comparison,
                         const struct pipeline_change *pipeline) {
  table_put_pipeline_title(table, pipeline->table);
  if (!pipeline->old || !pipeline->new) {
    fprintf(table->stream, "  only in the %s profile, at %s %s\n", pipeline->old ? "old" : "new",
            figure_duration(pipeline->run.old_ns + pipeline->run.new_ns).text, unit_of(pipeline));
    return;
  }
  put_run(table, pipeline);
  if (comparison->old_threads)
    put_scaling(table, comparison, pipeline);
  put_changes(table, pipeline);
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

void comparison_put_table(const struct comparison *comparison, FILE *stream) {
  struct table_options options = table_defaults(stream);
  struct table table = {stream, comparison->new, &options};
  for (size_t i = 0; comparison_at(comparison, i); i++) {
    if (i)
      fputc('\n', stream);
    put_pipeline(&table, comparison, comparison_at(comparison, i));
  }
  put_differences(&table, comparison->differences);
}
