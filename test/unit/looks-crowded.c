// Where threads share a processor, a stage that a look sets off still gets its true share.
#include "processors.h"

enum { RUNS = 4000, LONG_RUN = 12 };

static struct actor rival, caller;
static int caller_cpu;

static void compete(void) {
  enter("rival");
  thread_settle(this_thread.record);
}
static void begin_run(void) {
  stage_cpu = caller_cpu;
  invocation_begin("step");
  enter("head");
}
static void begin_tail(void) {
  leave();
  enter("tail");
}
static void end_run(void) {
  leave();
  invocation_end();
}

static void run_until(uint64_t end_ns) {
  while (stage_wake_ns <= end_ns) {
    stage_clock_ns = stage_wake_ns;
    serve();
  }
  stage_clock_ns = end_ns;
}

// Each run begins as a look ends, as when the scheduler then switches to its thread.
static double samples_in_head(int cpu, uint64_t intervals) {
  caller_cpu = cpu;
  start_sampler(3);
  for (int run = 0; run < RUNS; run++) {
    run_until(stage_wake_ns);
    on(&rival, compete);
    on(&caller, begin_run);
    run_until(stage_clock_ns + (INTERVAL_NS / 2));
    on(&caller, begin_tail);
    run_until(stage_clock_ns + (intervals * INTERVAL_NS) - (INTERVAL_NS / 2));
    on(&caller, end_run);
  }
  return self(figures("step"), "head") / RUNS;
}

static void gaps_are_exponential(void) {
  enum { LOOKS = 20000 };
  int over[3] = {0};
  uint64_t start_ns = stage_clock_ns;
  on(&caller, begin_run);
  for (int look = 0; look < LOOKS; look++) {
    for (int i = 0; i < 3; i++)
      over[i] += stage_wake_ns - stage_clock_ns > (INTERVAL_NS << (2 * i)) / 4;
    if (look % 16 == 0) {
      on(&rival, compete);
      on(&caller, end_run);
      on(&caller, begin_run);
    }
    run_until(stage_wake_ns);
  }
  CHECK_NEAR((double)(stage_clock_ns - start_ns) / LOOKS / INTERVAL_NS, 1, 0.03);
  CHECK_NEAR((double)over[0] / LOOKS, 0.7788, 0.012);
  CHECK_NEAR((double)over[1] / LOOKS, 0.3679, 0.014);
  CHECK_NEAR((double)over[2] / LOOKS, 0.0183, 0.004);
}

static void a_new_rate_takes_effect_at_once(void) {
  collector_set_rate(0.01);
  serve();
  CHECK(stage_wake_ns - stage_clock_ns > 20 * INTERVAL_NS);
  collector_set_rate(1e9 / INTERVAL_NS);
  serve();
  CHECK(stage_wake_ns - stage_clock_ns < 20 * INTERVAL_NS);
}

static void a_late_look_stands_for_those_missed(void) {
  CHECK(!has_warning("late_ticks"));
  struct round_totals before = round_totals;
  stage_clock_ns = stage_wake_ns + (9 * INTERVAL_NS);
  on(&rival, compete);
  serve();
  CHECK_EQ(round_totals.looks - before.looks, 1);
  CHECK_NEAR(round_totals.due_looks - before.due_looks, 10, 1e-6);
}

// The run has moved on by the time of the look, which therefore cannot say where the pause was.
static void a_pause_is_one_sample(void) {
  on(&caller, end_run);
  samples_in_head(0, 2);
  on(&caller, begin_run);
  starve(RUNS * INTERVAL_NS);
  on(&caller, end_run);
  serve();
  CHECK_NEAR(figures("step")->effective_samples, 3 * 3, 1); // it is a third of the time
}

// `prof report --slow` tells by this that runs are slow only because they waited for the sampler.
// The others have no look at all, and still get their rows.
static void runs_that_a_look_delays_are_oversampled(void) {
  enum { USUAL_NS = 50000, DELAY_NS = 30000 };
  billing_reset();
  for (int run = 0; run < 5 * RUNS; run++) {
    uint64_t looks = round_totals.looks;
    on(&caller, begin_run);
    run_until(stage_clock_ns + USUAL_NS);
    if (round_totals.looks != looks) {
      run_until(stage_clock_ns + DELAY_NS);
      on(&rival, compete);
    }
    on(&caller, end_run);
  }
  const struct profile_slices *slices = figures("step")->slices;
  CHECK_EQ(slices->band_count, 2);
  const struct profile_pipeline *usual = &slices->bands[0];
  const struct profile_pipeline *delayed = &slices->bands[1];
  CHECK_NEAR((double)usual->rows[0].total_ns / (double)usual->wall_ns, 1, 0.05);
  CHECK_NEAR((double)delayed->rows[0].total_ns / INTERVAL_NS / (double)delayed->runs, 1, 0.1);
  CHECK_NEAR(self(usual, "head"), usual->samples, 1e-3);
}

// The threads stop settling, so nothing says that they still share a processor.
static void looks_return_to_the_ticks(void) {
  run_until(stage_clock_ns + (500 * INTERVAL_NS));
  uint64_t looks = round_totals.looks;
  run_until(stage_clock_ns + (1000 * INTERVAL_NS));
  CHECK_NEAR(round_totals.looks - looks, 1000, 2);
  CHECK(stage_wake_ns - timeline_system_ns(timeline_next_tick_ns(timeline_now_ns())) < 20000);
}

int main(void) {
  stage_begin(5);
  CHECK(samples_in_head(1, 2) < 0.25); // the fault, which a processor of its own does not cause
  CHECK_NEAR(samples_in_head(0, 2), 0.5, 0.04);
  CHECK_NEAR(samples_in_head(0, LONG_RUN), 0.5, 0.04);
  CHECK_NEAR(figures("step")->samples, RUNS * LONG_RUN, 200);
  CHECK_NEAR(figures("step")->effective_samples, RUNS * LONG_RUN, 2000);
  gaps_are_exponential();
  a_new_rate_takes_effect_at_once();
  a_late_look_stands_for_those_missed();
  a_pause_is_one_sample();
  runs_that_a_look_delays_are_oversampled();
  looks_return_to_the_ticks();
}
