// A tick is split evenly among a team, and among the threads of an invocation with no owner.
#include "core/call.h"
#include "core/task.h"
#include "core/team.h"
#include "stage.h"

static const char waiting[] = "(waiting for parallel tasks)";
static struct actor worker, outsider;
static uint64_t team, worker_mark;
static void *worker_token;
static prof_task task;

static void join_team(void) {
  worker_mark = team_member_enter(team, 2);
  enter("body");
}
static void leave_team(void) {
  frame_leave(worker_mark);
}
static void block(void) {
  worker_token = call_begin(site(PROF_SITE_BLOCKED, "read"));
}
static void unblock(void) {
  call_end(worker_token);
}
static void take_task(void) {
  enter("pool");
  task_enter(task);
  enter("task");
}
static void drop_task(void) {
  leave();
  task_leave();
  leave();
}

static uint64_t fork_team(void) {
  team = team_begin(site(PROF_SITE_PARALLEL, "loop"));
  uint64_t mark = team_member_enter(team, 2);
  enter("body");
  on(&worker, join_team);
  return mark;
}

static void one_of_two_idles_half_the_time(void) {
  invocation_begin("ragged");
  uint64_t mark = fork_team();
  pass(50 * INTERVAL_NS);
  on(&worker, leave_team);
  pass(50 * INTERVAL_NS);
  frame_leave(mark);
  team_end(team);
  invocation_end();
  const struct profile_pipeline *ragged = figures("ragged");
  CHECK_SELF(ragged, "body", 75);
  CHECK_SELF(ragged, waiting, 25);
  uint64_t thread_ns = 0;
  for (size_t i = 0; i < ragged->row_count; i++)
    thread_ns += ragged->rows[i].thread_ns;
  CHECK_EQ(thread_ns, 200 * INTERVAL_NS);
}

static void a_blocked_member_is_billed_to_its_call(void) {
  invocation_begin("blocked");
  uint64_t mark = fork_team();
  on(&worker, block);
  pass(20 * INTERVAL_NS); // half of it, while the master works
  frame_leave(mark);
  pass(10 * INTERVAL_NS); // all of it, while the master idles
  on(&worker, unblock);
  on(&worker, leave_team);
  pass(5 * INTERVAL_NS); // nobody works or blocks
  team_end(team);
  invocation_end();
  const struct profile_pipeline *blocked = figures("blocked");
  CHECK_SELF(blocked, "body", 10);
  CHECK_SELF(blocked, "read", 20);
  CHECK_SELF(blocked, waiting, 5);
}

static void with_no_owner_a_join_counts_only_alone(void) {
  task = invocation_open("joined");
  task_enter(task);
  on(&outsider, take_task);
  pass(10 * INTERVAL_NS); // both work
  void *token = call_begin(site(PROF_SITE_JOIN, "join"));
  pass(30 * INTERVAL_NS);
  on(&outsider, block);
  pass(7 * INTERVAL_NS);
  on(&outsider, unblock);
  on(&outsider, drop_task);
  pass(3 * INTERVAL_NS);
  call_end(token);
  task_leave();
  invocation_close(task);
  const struct profile_pipeline *joined = figures("joined");
  CHECK_SELF(joined, "joined", 5);
  CHECK_SELF(joined, "task", 35);
  CHECK_SELF(joined, "pool", 0);
  CHECK_SELF(joined, "read", 7);
  CHECK_SELF(joined, "join", 3);
}

static void rejoin_team(void) {
  leave_team();
  join_team();
}

// In each loop the worker works past a tick, and is done or not when the sampler looks.
static bool warns_of_stalls(bool is_done_by_look) {
  billing_reset();
  invocation_begin("short loops");
  uint64_t mark = fork_team();
  for (int loop = 0; loop < 300; loop++) {
    stage_clock_ns = timeline_system_ns(timeline_next_tick_ns(timeline_now_ns()));
    on(&worker, is_done_by_look ? leave_team : rejoin_team);
    billing_catch_up(true);
    if (is_done_by_look)
      on(&worker, join_team);
  }
  on(&worker, leave_team);
  frame_leave(mark);
  team_end(team);
  invocation_end();
  struct profile profile;
  CHECK(snapshot_take(&profile));
  bool warns = profile.warning_count && strcmp(profile.warnings[0].code, "stalled_loops") == 0;
  profile_free(&profile);
  return warns;
}

int main(void) {
  stage_begin(1);
  one_of_two_idles_half_the_time();
  a_blocked_member_is_billed_to_its_call();
  with_no_owner_a_join_counts_only_alone();
  CHECK(warns_of_stalls(true));
  CHECK(!warns_of_stalls(false));
}
