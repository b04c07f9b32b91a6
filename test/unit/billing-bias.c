// Shares stay true when the sampler's timing depends on the program, and the other way round.
#include "core/call.h"
#include "stage.h"

// Two times in three, the sampler gets the core only once the program sleeps.
static void a_starved_sampler_sees_no_extra_waiting(void) {
  for (int run = 0; run < 9000; run++) {
    void (*compute)(uint64_t) = run % 3 ? starve : pass;
    invocation_begin("step");
    enter("early");
    compute(INTERVAL_NS / 2);
    leave();
    enter("late");
    compute(INTERVAL_NS / 5);
    leave();
    void *token = call_begin(site(PROF_SITE_BLOCKED, "sleep"));
    billing_catch_up(true);
    pass(INTERVAL_NS * 3 / 10);
    call_end(token);
    invocation_end();
  }
  CHECK_NEAR(percent("step", "sleep"), 30, 1.5);
  CHECK_NEAR(percent("step", "early"), 50, 2);
  CHECK_NEAR(percent("step", "late"), 20, 2);
  CHECK(figures("step")->effective_samples < 6000);
}

// Each run that is sampled lasts longer for it, which moves it to another octave.
static void sampled_runs_are_not_pooled_apart(const char *name, uint64_t duration_ns) {
  for (int run = 0; run < 20000; run++) {
    uint64_t looks = round_totals.looks;
    invocation_begin(name);
    enter("work");
    pass(duration_ns);
    if (round_totals.looks != looks)
      pass(30000);
    leave();
    invocation_end();
  }
  CHECK_NEAR(percent(name, "work"), 100, 0.01);
}

static void runs_of_a_few_intervals(void) {
  for (int run = 0; run < 20000; run++) {
    uint64_t tenth_ns = (2 + (run % 2)) * INTERVAL_NS / 10;
    invocation_begin("few");
    enter("head");
    pass(2 * tenth_ns);
    leave();
    pass(8 * tenth_ns);
    invocation_end();
    pass(12345);
  }
  CHECK_NEAR(percent("few", "head"), 20, 0.6);
}

// More ticks are settled than a thread has room for. Those are dropped, not guessed.
static void lost_ticks_are_not_billed(void) {
  invocation_begin("overrun");
  for (int i = 0; i < 10 * THREAD_SETTLEMENTS; i++) {
    void *token = call_begin(site(PROF_SITE_BLOCKED, "sleep"));
    starve(INTERVAL_NS);
    call_end(token);
  }
  billing_catch_up(true);
  invocation_end();
  CHECK_NEAR(percent("overrun", "sleep"), 100, 0.01);
}

int main(void) {
  stage_begin(3);
  a_starved_sampler_sees_no_extra_waiting();
  sampled_runs_are_not_pooled_apart("tiny", 10000);
  sampled_runs_are_not_pooled_apart("on the edge", 520000);
  runs_of_a_few_intervals();
  lost_ticks_are_not_billed();
}
