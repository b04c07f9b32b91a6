// PROF_SERIES: figures over the course of a run.
#include "base/output.h"
#include "base/settings.h"
#include "features/series/measures.h"
#include "features/series/series.h"

static void log_run(struct ended_run *run) {
  if (!run->stats)
    return;
  if (series_log_run(run->stats, run->job, run->duration_ns))
    run->flags |= JOB_KEPT;
  if (series_of_job(run->job)->position != SERIES_OUTSIDE)
    run->bin = 1 + series_of_stats(run->stats)->open_leaf->from;
  measures_log_energy(run->stats, run->job);
  if (LOAD(run->job->counts))
    measures_log_counters(run->stats, run->job);
}

static bool put_pipeline(const struct pipeline *pipeline, struct durations *scratch,
                         struct profile_pipeline *out) {
  return !out->slices || series_put(pipeline, scratch, &out->slices->series);
}

static bool turn_on(const char *text) {
  series_plan_parse(text);
  if (!series_plan.is_on)
    return true;
  observer_add(&(struct observer){.run_measured = log_run});
  series_feature.reset = series_reset;
  series_feature.catch_up = series_advance;
  series_feature.process_slice = series_process_times;
  series_feature.fold_run = series_fold;
  series_feature.put_pipeline = put_pipeline;
  return true;
}

static void start(void) {
  if (series_plan.is_on && !settings.output_path)
    output_warn("PROF_SERIES is not shown at exit. Set PROF_OUTPUT, and use prof report --series.");
}

struct feature series_feature = {.bytes = {[IN_JOB] = sizeof(struct series_job),
                                           [IN_STATS] = sizeof(struct series_stats),
                                           [IN_PIPELINE] = sizeof(struct series_pipeline)},
                                 .variable = {"PROF_SERIES", turn_on, NULL},
                                 .start = start};
