// Concurrent, nested, suspended and skipped invocations, to the nanosecond.
#include "core/parameter.h"
#include "core/task.h"
#include "stage.h"

static void begin_frame(void) {
  invocation_begin("frame");
  enter("draw");
}
static void end_frame(void) {
  leave();
  invocation_end();
}

static void concurrent_runs_do_not_share_time(void) {
  static struct actor actors[4];
  for (int i = 0; i < 4; i++)
    on(&actors[i], begin_frame);
  pass(100 * INTERVAL_NS);
  for (int i = 0; i < 4; i++)
    on(&actors[i], end_frame);
  const struct profile_pipeline *frame = figures("frame");
  CHECK_EQ(frame->runs, 4);
  CHECK_EQ(frame->min_ns, 100 * INTERVAL_NS);
  CHECK_EQ(frame->p99_ns, 100 * INTERVAL_NS);
  CHECK_SELF(frame, "draw", 400);
  CHECK_SELF(figures("(process)"), "(process)", 100);
  CHECK_SELF(figures("draw"), "frame", 400);
  CHECK_EQ(figures("draw")->thread_count, 4);
}

static void a_late_query_stays_with_its_caller(void) {
  invocation_begin("caller");
  invocation_begin("sized");
  enter("measure");
  pass(30 * INTERVAL_NS);
  invocation_query();
  end_frame();
  invocation_begin("sized");
  enter("fill");
  pass(20 * INTERVAL_NS);
  end_frame();
  invocation_end();
  const struct profile_pipeline *sized = figures("sized");
  CHECK_EQ(sized->runs, 1);
  CHECK_EQ(sized->queries, 1);
  CHECK_EQ(sized->max_ns, 20 * INTERVAL_NS);
  CHECK_SELF(sized, "fill", 20);
  CHECK_EQ(sized->row_count, 2);
  CHECK_SELF(figures("caller"), "sized", 50);
}

static void no_thread_means_suspended(void) {
  prof_task request = invocation_open("request");
  pass(12 * INTERVAL_NS);
  task_enter(request);
  enter("answer");
  pass(8 * INTERVAL_NS);
  invocation_close(request);
  pass(5 * INTERVAL_NS); // the task outlives it
  leave();
  task_leave();
  CHECK_SELF(figures("request"), "(suspended)", 12);
  CHECK_SELF(figures("request"), "answer", 8);
  CHECK_SELF(figures("(process)"), "answer", 5);
}

// Each of 1,000 open requests gets a thread for 1 us in turn, and ends. The sampler comes every 20 ms.
static void suspended_runs_share_records_for_a_late_sampler(void) {
  enum { OPEN = 1000, STEPS = 100000, STEPS_PER_VISIT = 20000 };
  static prof_task requests[OPEN];
  uint32_t longest_backlog = 0;
  for (int step = 0; step < STEPS; step++) {
    prof_task *request = &requests[step % OPEN];
    if (step >= OPEN) {
      task_enter(*request);
      enter("reply");
    }
    starve(1000);
    if (step >= OPEN) {
      leave();
      task_leave();
      invocation_close(*request);
    }
    *request = invocation_open("crowd");
    task_enter(*request); // in thousands of combinations
    parameter_set_number("a", step % 13);
    parameter_set_number("b", step % 14);
    parameter_set_number("c", step % 15);
    task_leave();
    longest_backlog = job_backlog() > longest_backlog ? job_backlog() : longest_backlog;
    if (step % STEPS_PER_VISIT == 0)
      billing_catch_up(true);
  }
  CHECK(longest_backlog < 150); // of 20,000
  const struct profile_pipeline *crowd = figures("crowd");
  CHECK_EQ(crowd->runs, STEPS - OPEN);
  CHECK_NEAR(total(crowd, "crowd") - self(crowd, "(suspended)"), 100, 3);
  uint64_t samples = 0;
  for (size_t i = 0; i < crowd->slices->group_count; i++)
    samples += crowd->slices->groups[i].slice.samples;
  CHECK_EQ(samples, 3 * crowd->samples);
  for (int i = 0; i < OPEN; i++)
    invocation_close(requests[i]);
}

static prof_task open_for_tenant(const char *tenant) {
  prof_task connection = invocation_open("connection");
  task_enter(connection);
  parameter_set_text("tenant", tenant);
  task_leave();
  return connection;
}

// Long runs that end together share a record too, and each group still has its own time.
static void a_burst_of_long_runs_is_exact(void) {
  enum { OPEN = 5000 };
  static prof_task connections[OPEN];
  for (int i = 0; i < OPEN; i++)
    connections[i] = open_for_tenant(i % 1000 == 900 ? "small" : "large");
  task_enter(connections[OPEN - 1]);
  enter("talk");
  pass(40 * INTERVAL_NS);
  leave();
  task_leave();
  for (int i = 0; i < OPEN; i++)
    invocation_close(connections[i]);
  CHECK(job_backlog() < 70);
  const struct profile_pipeline *all = figures("connection");
  CHECK_SELF(all, "talk", 40);
  CHECK_SELF(all, "(suspended)", 40 * (OPEN - 1));
  CHECK_EQ(all->slices->group_count, 2);
  for (const struct profile_group *group = all->slices->groups; group < all->slices->groups + 2;
       group++)
    CHECK_EQ(group->slice.samples, 40 * group->slice.runs);
}

static void stopped_time_is_left_out(void) {
  invocation_begin("paused");
  pass(15 * INTERVAL_NS);
  collector_stop();
  pass(40 * INTERVAL_NS);
  collector_start();
  collector_set_rate(0);
  pass(30 * INTERVAL_NS);
  collector_set_rate(1e9 / INTERVAL_NS);
  pass(5 * INTERVAL_NS);
  invocation_end();
  CHECK_EQ(figures("paused")->wall_ns, 20 * INTERVAL_NS);
}

static void a_run_between_ticks_is_unsampled(void) {
  invocation_begin("brief");
  pass(1);
  invocation_end();
  CHECK_EQ(self(figures("brief"), "(unsampled)") * INTERVAL_NS, 1);
}

int main(void) {
  stage_begin(2);
  concurrent_runs_do_not_share_time();
  a_late_query_stays_with_its_caller();
  no_thread_means_suspended();
  suspended_runs_share_records_for_a_late_sampler();
  a_burst_of_long_runs_is_exact();
  stopped_time_is_left_out();
  a_run_between_ticks_is_unsampled();
}
