// prof diff: what changed between two profiles, and whether that fails a check.
#include "diff/comparison.h"
#include "model/labels.h"
#include "model/units.h"
#include "read/filter.h"
#include "read/reader.h"
#include "support/command.h"
#include "support/document.h"
#include "support/output.h"

#include <stdlib.h>

enum { FAIL_ABOVE, PIPELINE, ROWS, ALL, JSON, OUTPUT };

// The process's time also depends on how many runs it made, and has one run to go by. So it is
// judged only where the profiles have no marked pipeline in common.
static void judge(struct comparison *comparison, double limit_percent) {
  size_t marked = 0;
  size_t shared = 0;
  for (size_t i = 0; i < comparison->pipeline_count; i++) {
    const struct pipeline_change *pipeline = &comparison->pipelines[i];
    shared += pipeline->old && pipeline->new;
    marked += pipeline->old && pipeline->new && !pipeline->table->process;
  }
  if (!shared)
    fail("no pipeline ran in both profiles, so there is nothing to check");
  for (size_t i = 0; i < comparison->pipeline_count; i++) {
    struct pipeline_change *pipeline = &comparison->pipelines[i];
    struct change run = pipeline->run;
    if (!pipeline->old || !pipeline->new || (pipeline->table->process && marked))
      continue;
    bool above = noise_percent(run, run.new_ns - run.old_ns) > limit_percent;
    pipeline->failed = above && noise_is_exceeded(run);
    if (above && !pipeline->failed)
      complain("warning: %s changed by %+.1f%%, but its noise is %.1f%%; measure more runs",
               pipeline_label(pipeline->table), noise_percent(run, run.new_ns - run.old_ns),
               noise_percent(run, run.noise_ns));
  }
}

static void explain_failure(const struct pipeline_change *pipeline, double limit_percent) {
  const struct row_change *row = comparison_culprit(pipeline);
  char *cause = row ? must_format("; %s grew the most, from %s to %s a run", row_label(row->row),
                                  figure_duration(row->self.old_ns).text,
                                  figure_duration(row->self.new_ns).text)
                    : must_copy("");
  complain("%s is %.1f%% slower, above the limit of %g%%%s", pipeline_label(pipeline->table),
           noise_percent(pipeline->run, pipeline->run.new_ns - pipeline->run.old_ns), limit_percent,
           cause);
  free(cause);
}

static int run_diff(const struct arguments *arguments) {
  const char *const *values = arguments->values;
  double limit_percent = arguments_percent(arguments, FAIL_ABOVE, 0);
  size_t max_rows = arguments_count(arguments, ROWS, 0, values[ALL] ? SIZE_MAX : COMPARISON_LISTED);
  struct profile old = reader_load(arguments->operands[0]);
  struct profile new = reader_load(arguments->operands[1]);
  filter_apply_keeping(&(struct filter){0}, values[ALL] || values[JSON] ? "*" : NULL, &old);
  filter_apply_keeping(&(struct filter){0}, values[ALL] || values[JSON] ? "*" : NULL, &new);
  struct comparison comparison = comparison_make(&old, &new, values[PIPELINE]);
  for (size_t i = 0; comparison_at(&comparison, i); i++)
    comparison_list(comparison_at(&comparison, i), max_rows, values[ROWS] ? 0 : COMPARISON_GAINS);
  if (!comparison_at(&comparison, 0))
    fail("no pipeline with runs matches '%s'", values[PIPELINE] ? values[PIPELINE] : "*");
  if (values[FAIL_ABOVE])
    judge(&comparison, limit_percent);

  FILE *stream = output_open(values[OUTPUT]);
  if (values[JSON])
    document_write(comparison_describe(&comparison), stream);
  else
    comparison_put_table(&comparison, stream);
  output_close(stream);

  int status = STATUS_OK;
  for (size_t i = 0; i < comparison.pipeline_count; i++) {
    if (!comparison.pipelines[i].failed)
      continue;
    explain_failure(&comparison.pipelines[i], limit_percent);
    status = STATUS_CHECK_FAILED;
  }
  comparison_free(&comparison);
  profile_free(&old);
  profile_free(&new);
  return status;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "[FLAG...] OLD NEW",
    .summary = "compare two profiles, and fail on a slowdown",
    .description =
        "Prints how the time of a run changed, by pipeline, thread and function, beside its\n"
        "noise. Noise between processes is known only if each side is a merge of several.\n"
        "Where the numbers of threads differ, it gives each phase's speed-up and efficiency.",
    .examples = "  prof diff before.json after.json\n"
                "  prof diff --fail-above 5 <(prof merge old-*.json) <(prof merge new-*.json)\n",
    .flags = {[FAIL_ABOVE] = {"fail-above", 0, "PERCENT",
                              "exit with 1 if a pipeline slowed by more, and beyond its noise"},
              [PIPELINE] = PIPELINE_FLAG,
              [ROWS] = {"rows", 'n', "COUNT", "show at most COUNT changes of each (default 12)"},
              [ALL] = {"all", 'a', NULL, "show every row, however little it changed"},
              [JSON] = JSON_FLAG,
              [OUTPUT] = OUTPUT_FLAG},
    .takes_profiles = true,
    .min_operands = 2,
    .max_operands = 2,
    .run = run_diff};
