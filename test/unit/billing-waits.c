// The stopwatch rule, and waits that name their cause, to the nanosecond.
#include "core/task.h"
#include "core/thread_group.h"
#include "stage.h"

static struct actor first, second, bystander;
static _Thread_local struct wait_call waiting;
static int done, result, jobs; // their addresses are what is waited for
static pid_t holder;
static prof_task task;

static void wait_for(struct wait_target target) {
  waiting = (struct wait_call){.target = target};
  wait_begin(thread_lock(), label_of_name(PROF_SITE_BLOCKED, "wait"), &waiting);
}
static void await(const int *object) {
  wait_for((struct wait_target){.object = (uintptr_t)object});
}
static void signal_to(const int *object) {
  wait_signal(thread_lock(), (uintptr_t)object);
}
static void wake_up(void) {
  wait_end(&waiting, true);
}

static void start_pool(void) {
  enter("pool");
  await(&jobs);
}
static void start_other(void) {
  enter("other");
  await(&jobs);
}
static void start_busy(void) {
  enter("unrelated");
  thread_name_set(pthread_self(), "busy");
}
static void crunch(void) {
  wake_up();
  enter("crunch");
}
static void finish(void) {
  leave();
  signal_to(&done);
  await(&jobs);
}

static void a_pool_explains_the_wait_that_it_ends(void) {
  for (int run = 0; run < 4; run++) {
    invocation_begin("request");
    pass(30 * INTERVAL_NS);
    await(&done);
    on(&first, crunch);
    pass(68 * INTERVAL_NS);
    on(&first, finish);
    pass(2 * INTERVAL_NS); // it takes a while to wake
    wake_up();
    invocation_end();
  }
  const struct profile_pipeline *request = figures("request");
  CHECK_SELF(request, "request", 120);
  CHECK_SELF(request, "wait", 8);
  CHECK_NEAR(total(request, "wait/thread pool/pool/crunch"), 272, 1e-4);
  CHECK_EQ(request->row_count, 5);
  CHECK_SELF(figures("(process)"), "request", 400);
  CHECK_SELF(figures("pool"), "crunch", 272);
  CHECK_SELF(figures("unrelated (busy)"), "unrelated", 400);
}

static void await_result(void) {
  await(&result);
}
static void deliver_result(void) {
  leave();
  signal_to(&result);
  await(&jobs);
}

static void a_chain_is_followed(void) {
  invocation_begin("chain");
  await(&done);
  on(&first, crunch);
  pass(10 * INTERVAL_NS);
  on(&first, await_result);
  on(&second, crunch);
  pass(200 * INTERVAL_NS);
  on(&second, deliver_result);
  on(&first, wake_up);
  on(&first, finish);
  wake_up();
  invocation_end();
  const struct profile_pipeline *chain = figures("chain");
  CHECK_NEAR(total(chain, "wait/thread pool/pool/crunch"), 210, 1e-4);
  CHECK_NEAR(total(chain, "crunch/wait/thread other/other/crunch"), 200, 1e-4);
}

static void take_lock(void) {
  crunch();
  holder = this_thread.record->id;
}

static void a_lock_names_each_holder(void) {
  invocation_begin("locked");
  on(&first, take_lock);
  wait_for((struct wait_target){.holder = &holder});
  pass(10 * INTERVAL_NS);
  on(&second, take_lock);
  pass(20 * INTERVAL_NS);
  holder = 0;
  pass(3 * INTERVAL_NS);
  wake_up();
  invocation_end();
  on(&first, finish);
  on(&second, finish);
  CHECK_NEAR(total(figures("locked"), "wait/thread pool"), 10, 1e-4);
  CHECK_NEAR(total(figures("locked"), "wait/thread other"), 20, 1e-4);
  CHECK_SELF(figures("locked"), "wait", 3);
}

static void no_thread_explains_a_timeout(void) {
  invocation_begin("timeout");
  await(&done);
  on(&first, crunch);
  pass(10 * INTERVAL_NS);
  on(&first, finish); // for another waiter
  wait_end(&waiting, false);
  await(&done); // that signal came before this wait
  pass(10 * INTERVAL_NS);
  wake_up();
  invocation_end();
  CHECK_SELF(figures("timeout"), "wait", 20);
}

static void take_task(void) {
  wake_up();
  task_enter(task);
  enter("crunch");
}
static void finish_task(void) {
  leave();
  task_leave();
  signal_to(&done);
  await(&jobs);
}

static void work_beside_the_owner_takes_no_wall_time(void) {
  invocation_begin("beside");
  enter("submit");
  task = task_capture();
  leave();
  on(&first, take_task);
  pass(40 * INTERVAL_NS);
  await(&done);
  pass(25 * INTERVAL_NS);
  on(&first, finish_task);
  wake_up();
  invocation_end();
  const struct profile_pipeline *beside = figures("beside");
  CHECK_SELF(beside, "beside", 40);
  CHECK_NEAR(total(beside, "submit"), 0, 1e-4);
  CHECK_EQ(row_at_path(beside, "submit/thread pool/crunch")->thread_ns, 40 * INTERVAL_NS);
  CHECK_EQ(row_at_path(beside, "wait/thread pool/pool/crunch")->thread_ns, 25 * INTERVAL_NS);
}

static void work_for_spinner(void) {
  wake_up();
  enter_as(PROF_SITE_WORKER, "job");
}

static void workers_explain_a_wait_that_spins(void) {
  invocation_begin("spinning");
  on(&first, work_for_spinner);
  pass(5 * INTERVAL_NS);
  enter_as(PROF_SITE_SPIN, "drain");
  enter("back off");
  pass(20 * INTERVAL_NS);
  on(&first, finish);
  pass(4 * INTERVAL_NS);
  leave();
  leave();
  invocation_end();
  const struct profile_pipeline *spinning = figures("spinning");
  CHECK_NEAR(total(spinning, "drain/thread pool/pool/job"), 20, 1e-4);
  CHECK_NEAR(total(spinning, "drain"), 24, 1e-4);
  CHECK_EQ(row_at_path(spinning, "spinning/thread pool/job")->thread_ns, 5 * INTERVAL_NS);
}

static void a_join_is_explained_while_it_lasts(void) {
  billing_reset();
  on(&first, crunch);
  wait_for((struct wait_target){first.thread, .joined = first.thread});
  pass(30000 * INTERVAL_NS);
  CHECK_NEAR(total(figures("(process)"), "wait/thread pool/pool/crunch"), 30000, 1e-3);
  CHECK_NEAR((double)figures("(process)")->effective_samples, 30000, 1);
  wake_up();
  on(&first, finish);
}

// The sampler gets no processor until the wait has ended.
static void a_late_sampler_blames_the_same_thread(void) {
  invocation_begin("late");
  await(&done);
  on(&first, crunch);
  starve(12 * INTERVAL_NS);
  on(&first, finish);
  starve(3 * INTERVAL_NS);
  wake_up();
  invocation_end();
  CHECK_NEAR(total(figures("late"), "wait/thread pool"), 12, 1e-4);
  CHECK_SELF(figures("late"), "wait", 3);
}

static void *pass_by(void *unused) {
  enter("stranger");
  pass(20 * INTERVAL_NS);
  return unused;
}
static void *work_and_signal(void *unused) {
  enter("late starter");
  pass(10 * INTERVAL_NS);
  signal_to(&done);
  return unused;
}

static void a_waker_has_no_past_from_its_record(void) {
  invocation_begin("reuse");
  await(&done);
  for (int i = 0; i < 2; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, i ? work_and_signal : pass_by, NULL);
    pthread_join(thread, NULL);
  }
  wake_up();
  invocation_end();
  CHECK_SELF(figures("reuse"), "wait", 20);
  CHECK_SELF(figures("reuse"), "late starter", 10);
}

static void enter_tail(void) {
  enter("tail");
}

// Ten minutes, of which a fifth is in one stage: all of it early, where history is thinnest.
static void a_long_wait_is_explained_evenly(void) {
  invocation_begin("long");
  await(&done);
  on(&first, crunch);
  on(&first, enter_tail);
  pass(120000 * INTERVAL_NS);
  on(&first, leave);
  pass(480000 * INTERVAL_NS);
  on(&first, finish);
  wake_up();
  invocation_end();
  double samples = (double)figures("long")->effective_samples;
  CHECK(samples > 500 && samples < 10000);
  CHECK_NEAR(percent("long", "tail"), 20, 3.5);
  CHECK_NEAR(percent("long", "wait"), 0, 1e-6);
}

int main(void) {
  stage_begin(4);
  on(&first, start_pool);
  on(&second, start_other);
  on(&bystander, start_busy);
  a_pool_explains_the_wait_that_it_ends();
  a_chain_is_followed();
  a_lock_names_each_holder();
  no_thread_explains_a_timeout();
  work_beside_the_owner_takes_no_wall_time();
  workers_explain_a_wait_that_spins();
  a_late_sampler_blames_the_same_thread();
  a_waker_has_no_past_from_its_record();
  a_join_is_explained_while_it_lasts();
  a_long_wait_is_explained_evenly();
}
