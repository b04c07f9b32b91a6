#include "billing/billing.h"

#include "billing/cause.h"
#include "billing/rescale.h"
#include "billing/stalls.h"
#include "billing/stopwatch.h"
#include "core/count.h"
#include "sampler/pool.h"
#include "sampler/rounds.h"
#include "sampler/schedule.h"

static void fold(struct job *job) {
  struct row_times samples = job->samples ? job->samples->times : (struct row_times){0};
  if (job->pipeline)
    rescale_fold(job, &samples);
  CALL_FEATURES(fold, job);
  row_times_clear(&samples);
  pool_free(job->samples, sizeof *job->samples);
  job->samples = NULL;
  census_forget(job);
  job_free(job);
}

// The finished jobs are taken before the clock is read, so all their ticks get billed first.
uint64_t billing_catch_up(bool may_look) {
  struct job *finished = job_take_finished();
  uint64_t now_ns = timeline_now_ns();
  CALL_FEATURES(catch_up, now_ns);
  rounds_take(now_ns, may_look, stopwatch_bill_census);
  cause_explain(now_ns, !may_look);
  while (finished) {
    struct job *job = finished;
    finished = job->next;
    fold(job);
  }
  return now_ns;
}

uint64_t billing_serve(void) {
  uint64_t looks = round_totals.looks;
  uint64_t now_ns = billing_catch_up(true);
  return schedule_next_ns(now_ns, round_totals.looks != looks);
}

void billing_reset(void) {
  STORE(timeline.epoch_ns, billing_catch_up(false));
  CALL_FEATURES(reset, timeline.epoch_ns);
  STORE(timeline.epoch, timeline.epoch + 1);
  cause_reset();
  tables_reset();
  rescale_reset();
  stalls_reset();
  count_reset();
  round_totals = (struct round_totals){0};
}
