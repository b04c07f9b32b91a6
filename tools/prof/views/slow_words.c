#include "views/slow_words.h"

#include "model/confidence.h"
#include "model/labels.h"
#include "model/text.h"
#include "model/threads.h"
#include "support/failure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STEP_NAME_COLUMNS = 45 };

bool slow_names_a_row(const struct slow_contrast *contrast) {
  return contrast->verdict == SLOW_STAGE || contrast->verdict == SLOW_SPREAD;
}

static struct figure mean_run(const struct profile_pipeline *slice) {
  return figure_duration(slow_runs_per_run(slice, slice->wall_ns));
}

struct figure slow_signed_duration(double ns) {
  struct figure figure;
  snprintf(figure.text, sizeof figure.text, "%c%.20s", ns <= -0.5 ? '-' : '+',
           figure_duration(fabs(ns)).text);
  return figure;
}

static double named_share(const struct slow_contrast *contrast,
                          const struct profile_pipeline *slice) {
  const struct profile_row *row = &slice->rows[contrast->row];
  return confidence_share(slice, contrast->row ? row_known_ns(row) : row->self_ns).value;
}

const struct profile_row *slow_wait_of(const struct profile_row *rows,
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
  if (row->parent < 0 || row->is_partial)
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

char *slow_summary(const struct slow_contrast *contrast) {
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

char *slow_finding(const struct slow_contrast *contrast) {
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

char *slow_aside(const struct slow_analysis *analysis) {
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

char *slow_step_finding(const struct slow_contrast *step) {
  static const char *const others[] = {[SLOW_SPREAD] = "(no row's share is clearly larger)",
                                       [SLOW_UNSURE] = "(too few samples)",
                                       [SLOW_SAMPLED] = "(delayed by the sampler)"};
  if (step->verdict != SLOW_STAGE && !slow_runs_names_a_wait(step))
    return must_copy(others[step->verdict]);
  char *name = named_row(step, STEP_NAME_COLUMNS);
  char *text =
      must_format("%s %s", slow_signed_duration(slow_runs_named_extra(step).ns).text, name);
  free(name);
  return text;
}

// A run has only the name of its hottest row, and maybe its symbol. The pipeline's rows of that
// name give its label, and its thread, as far as they agree.
char *slow_hottest_label(const struct profile_pipeline *pipeline,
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
