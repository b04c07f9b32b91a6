// With no free core, the rows of a short loop are true though each look finds all but the displaced
// member at the barrier.
#include "core/call.h"
#include "core/team.h"
#include "processors.h"

enum { MEMBERS = 3, LOOP_NS = 20000, RUN_INTERVALS = 12 };

static struct member {
  struct actor actor;
  const char *stage; // null at the barrier
  void *token;
  uint64_t mark;
} members[MEMBERS], *cued;
static const char *next_stage;
static uint64_t team;

static void cue(int member, void (*act)(void)) {
  cued = &members[member];
  on(&cued->actor, act);
}

static void reach_barrier(void) {
  cued->token = call_begin(site(PROF_SITE_IDLE, "barrier"));
}
static void join(void) {
  stage_cpu = (int)(cued - members);
  if (cued == members) {
    invocation_begin("step");
    team = team_begin(site(PROF_SITE_PARALLEL, "loop"));
  }
  cued->mark = team_member_enter(team, MEMBERS);
  cued->stage = NULL;
  reach_barrier();
}
static void move(void) {
  if (cued->stage) {
    leave();
    reach_barrier();
  }
  cued->stage = next_stage;
  call_end(cued->token);
  if (cued->stage)
    enter(cued->stage);
  else
    reach_barrier();
}
static void part(void) {
  frame_leave(cued->mark);
  if (cued == members) {
    team_end(team);
    invocation_end();
  }
}

// The leader works through each loop, and the others for a half and a quarter of it.
static const char *stage_at(int member, uint64_t ns) {
  uint64_t quarter = ns % LOOP_NS / (LOOP_NS / 4);
  static const char *const stages[MEMBERS][4] = {
      {"head", "tail", "tail", "tail"}, {"half", "half"}, {"quarter"}};
  return stages[member][quarter];
}

static void pose(bool is_stalled) {
  for (int member = 0; member < MEMBERS; member++) {
    next_stage = is_stalled && member != stage_cpu ? NULL : stage_at(member, stage_clock_ns);
    cue(member, move);
  }
}

static void run_until(uint64_t end_ns) {
  for (;;) {
    uint64_t tick_ns = timeline_system_ns(timeline_next_tick_ns(timeline_now_ns()));
    bool is_look = stage_wake_ns < tick_ns;
    uint64_t event_ns = is_look ? stage_wake_ns : tick_ns;
    if (event_ns > end_ns)
      break;
    stage_clock_ns = event_ns - !is_look;
    pose(is_look && stage_cpu < MEMBERS);
    stage_clock_ns = event_ns;
    if (is_look)
      serve();
  }
  stage_clock_ns = end_ns;
}

static void run_team(int runs) {
  for (int run = 0; run < runs; run++) {
    for (int member = 0; member < MEMBERS; member++)
      cue(member, join);
    run_until(stage_clock_ns + (RUN_INTERVALS * INTERVAL_NS));
    for (int member = MEMBERS; member-- > 0;)
      cue(member, part);
  }
}

static void rows_are_true(void) {
  start_sampler(1);
  run_team(700);
  CHECK_NEAR(percent("step", "head"), 100.0 / 12, 1.2);
  CHECK_NEAR(percent("step", "tail"), 300.0 / 12, 1.2);
  CHECK_NEAR(percent("step", "half"), 200.0 / 12, 1.2);
  CHECK_NEAR(percent("step", "quarter"), 100.0 / 12, 1.2);
  CHECK_NEAR(percent("step", "(waiting for parallel tasks)"), 500.0 / 12, 1.2);
  CHECK(!has_warning("stalled_loops"));
  CHECK_NEAR(figures("step")->effective_samples, 700 * RUN_INTERVALS, 1200);
}

static void a_stopped_profile_leaves_no_pin(void) {
  collector_stop();
  serve();
  CHECK_EQ(CPU_COUNT(&sampler_cpus), STAGE_CPUS);
  collector_start();
  serve();
  CHECK_EQ(CPU_COUNT(&sampler_cpus), 1);
}

// At exit, a real-time thread may hold the processor that the sampler needs to free itself.
static void another_thread_can_free_the_sampler(void) {
  cue(1, tour_recall);
  CHECK_EQ(CPU_COUNT(&sampler_cpus), STAGE_CPUS);
  tour_go_home();
  tour_travel();
}

// Its processors were changed from outside in mid-tour.
static void the_sampler_goes_home_when_the_loops_end(void) {
  CHECK_EQ(CPU_COUNT(&sampler_cpus), 1);
  CPU_SET(0, &sampler_cpus);
  CPU_SET(1, &sampler_cpus);
  CPU_SET(2, &sampler_cpus);
  for (int look = 0; look < 300; look++) {
    stage_clock_ns = stage_wake_ns;
    serve();
  }
  CHECK_EQ(CPU_COUNT(&sampler_cpus), 3);
}

static void a_free_core_needs_no_tour(void) {
  start_sampler(MEMBERS);
  run_team(10);
  CHECK_EQ(CPU_COUNT(&sampler_cpus), STAGE_CPUS);
}

static void become_real_time(void) {
  real_time_thread = gettid();
}

static void a_real_time_thread_is_left_in_peace(void) {
  cue(2, become_real_time);
  start_sampler(1);
  for (int run = 0; run < 20; run++) {
    run_team(1);
    CHECK(stage_cpu != 2);
  }
  CHECK_EQ(CPU_COUNT(&sampler_cpus), STAGE_CPUS);
  CHECK_NEAR(percent("step", "quarter"), 0, 0.01);
  real_time_thread = 0;
}

static void a_refused_tour_warns(void) {
  refuses_pins = true;
  start_sampler(1);
  run_team(50);
  CHECK_NEAR(percent("step", "head"), 0, 0.01);
  CHECK(has_warning("stalled_loops"));
}

int main(void) {
  stage_begin(7);
  rows_are_true();
  a_stopped_profile_leaves_no_pin();
  another_thread_can_free_the_sampler();
  the_sampler_goes_home_when_the_loops_end();
  a_free_core_needs_no_tour();
  a_real_time_thread_is_left_in_peace();
  a_refused_tour_warns();
}
