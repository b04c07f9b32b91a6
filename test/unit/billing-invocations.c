// Concurrent, nested, suspended and skipped invocations, to the nanosecond.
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
  stopped_time_is_left_out();
  a_run_between_ticks_is_unsampled();
}
