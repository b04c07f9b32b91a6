#include "billing/rescale.h"

#include "base/timeline.h"
#include "billing/groups.h"
#include "billing/slow.h"
#include "core/parameter.h"
#include "core/suspension.h"
#include "sampler/pool.h"

enum { SMALLEST_GAP_NS = 1 << 18 };

struct finished_runs {
  struct row_times long_runs;
  uint64_t long_wall_ns[HISTOGRAM_OCTAVES];
  struct row_times *short_runs[HISTOGRAM_OCTAVES];
};

void rescale_bill_suspended(const struct pipeline *pipeline, struct row_times *times, uint64_t ns) {
  struct row *root = ns ? row_root(pipeline->label) : NULL;
  if (!root)
    return;
  uint64_t interval_ns = timeline.interval_ns;
  uint64_t ticks = interval_ns && ns > interval_ns ? ns / interval_ns : 1;
  row_times_bill(times, row_child(root, &label_suspended), (struct amount){(double)ns, 0}, ticks);
  row_times_count_ticks(times, (double)ns / (double)ticks, ticks);
}

// No tick visits an invocation that has no thread, so those ticks are found by subtraction.
static uint64_t unvisited_ns(const struct job *job, const struct row_times *samples) {
  uint64_t interval_ns = timeline.interval_ns;
  uint64_t ticks = timeline_ticks_between(interval_ns, job->start_ns, job->end_ns);
  uint64_t visited = ticks ? (uint64_t)((samples->wall_ns / (double)interval_ns) + 0.5) : 0;
  return ticks > visited ? (ticks - visited) * interval_ns : 0;
}

static void enter_run(const struct folded_run *run) {
  struct pipeline *pipeline = run->job->pipeline;
  if (!pipeline->finished && !(pipeline->finished = pool_allocate(sizeof *pipeline->finished)))
    return;
  struct finished_runs *finished = pipeline->finished;
  uint32_t octave = histogram_bucket(run->duration_ns) / HISTOGRAM_STEPS;
  double scale = folded_run_scale(run);
  if (recent_times_are_kept)
    row_times_add(&recent_times, run->samples, scale);
  if (run->is_long) {
    row_times_add(&finished->long_runs, run->samples, scale);
    finished->long_wall_ns[octave] += run->wall_ns;
  } else if (finished->short_runs[octave] ||
             (finished->short_runs[octave] = pool_allocate(sizeof *run->samples))) {
    row_times_add(finished->short_runs[octave], run->samples, 1);
  }
}

static void fold_run(const struct job *job, struct row_times *samples, uint64_t joined_ns) {
  if (LOAD(job->state) & JOB_DETACHED)
    rescale_bill_suspended(job->pipeline, samples, unvisited_ns(job, samples) + joined_ns);
  uint64_t duration_ns = job->end_ns - job->start_ns;
  struct folded_run run = {job, samples, duration_ns, duration_ns + joined_ns,
                           .is_long = run_is_long(duration_ns) && samples->wall_ns > 0};
  if (run.is_long)
    row_times_pay_part(samples);
  if (samples->count)
    enter_run(&run);
  slow_fold(&run);
  groups_fold(&run);
  CALL_FEATURES(fold_run, &run);
}

void rescale_fold(struct job *job, struct row_times *samples) {
  uint64_t joined_ns = suspension_take_joined_ns(job);
  if (job->epoch == timeline.epoch && !(LOAD(job->state) & JOB_QUERY))
    fold_run(job, samples, joined_ns);
  parameter_drop_all(job);
}

static void add_pool(struct row_times *total, struct row_times *pool, uint64_t wall_ns) {
  row_times_pay(pool);
  if (pool->wall_ns > 0 && wall_ns)
    row_times_add(total, pool, (double)wall_ns / pool->wall_ns);
  row_times_clear(pool);
}

void rescale_total(const struct pipeline *pipeline, const uint64_t wall_ns[HISTOGRAM_OCTAVES],
                   struct row_times *total) {
  const struct finished_runs *finished = pipeline->finished;
  if (!finished)
    return;
  row_times_add(total, &finished->long_runs, 1);
  struct row_times pool = {.skips_rows = total->skips_rows};
  uint64_t pool_ns = 0;
  for (uint32_t octave = 0; octave < HISTOGRAM_OCTAVES; octave++) {
    if (finished->short_runs[octave])
      row_times_add(&pool, finished->short_runs[octave], 1);
    if (wall_ns[octave] > finished->long_wall_ns[octave]) {
      pool_ns += wall_ns[octave] - finished->long_wall_ns[octave];
    } else if (histogram_floor_ns(octave * HISTOGRAM_STEPS) >= SMALLEST_GAP_NS) {
      add_pool(total, &pool, pool_ns);
      pool_ns = 0;
    }
  }
  add_pool(total, &pool, pool_ns);
}

void rescale_reset(void) {
  for (struct pipeline *pipeline = pipeline_list(); pipeline; pipeline = pipeline->next) {
    struct finished_runs *finished = pipeline->finished;
    slow_reset(pipeline);
    groups_reset(pipeline);
    if (!finished)
      continue;
    row_times_clear(&finished->long_runs);
    for (int octave = 0; octave < HISTOGRAM_OCTAVES; octave++) {
      if (finished->short_runs[octave])
        row_times_clear(finished->short_runs[octave]);
      pool_free(finished->short_runs[octave], sizeof(struct row_times));
    }
    pool_free(finished, sizeof *finished);
    pipeline->finished = NULL;
  }
}
