// Advice on parallel loops, their tasks, and the serial stages between them.
#include "advice/advice_rules.h"

#include "model/threads.h"
#include "model/units.h"

#include <strings.h>

enum {
  // Waking a thread and handing it a task take a microsecond or so.
  LEAST_TASK_NS = 5000,
  // Shorter runs are watched mostly when they are descheduled, so their figures cannot be scaled
  // up.
  LEAST_WATCHED_RUN_NS = 20000000
};

static uint64_t less(uint64_t ns, double other_ns) {
  return other_ns < (double)ns ? ns - (uint64_t)other_ns : 0;
}

// Where runs overlap, threads that one leaves idle have the others to work for.
static bool runs_overlap(const struct advice_case *at) {
  const struct profile_pipeline *process = at->profile->pipelines;
  return at->profile->pipeline_count && process->process &&
         over(at->pipeline->wall_ns, process->wall_ns) > 1.5;
}

static double task_ns(const struct advice_case *at) {
  return over(at->facts->work_thread_ns, at->row->tasks);
}

// The rules about loops and tasks weigh a row's total, so they pass over a partial row.
static bool is_loop(const struct advice_case *at) {
  return at->row->loops && !at->row->is_partial;
}

static bool has_fine_tasks(const struct advice_case *at) {
  return at->row->tasks && !at->row->is_partial && task_ns(at) < LEAST_TASK_NS;
}

static uint64_t fine_tasks(const struct advice_case *at, struct advice *advice) {
  if (!has_fine_tasks(at))
    return 0;
  EVIDENCE("its tasks do %s of work each, which is little more than they cost to start, and it "
           "takes %.0f%% of the time.",
           figure_duration(task_ns(at)).text, percent_of_run(at, at->row->total_ns));
  return at->row->total_ns;
}

// A pool gives a loop no more threads than it has tasks, so the team may be less than there was.
static double threads_at_hand(const struct advice_case *at) {
  const struct profile *profile = at->profile;
  double team = over(at->row->team_threads, at->row->loops);
  double spare = profile->threads < profile->cpus ? profile->threads : profile->cpus;
  return runs_overlap(at) || team > spare ? team : spare;
}

static bool has_few_tasks(const struct advice_case *at) {
  return is_loop(at) && at->row->tasks && !has_fine_tasks(at) &&
         over(at->row->tasks, at->row->loops) <= 0.75 * threads_at_hand(at);
}

static uint64_t few_tasks(const struct advice_case *at, struct advice *advice) {
  if (!has_few_tasks(at))
    return 0;
  double tasks = over(at->row->tasks, at->row->loops);
  EVIDENCE("each loop has %.3g task%s for %.3g threads, and it takes %.0f%% of the time.", tasks,
           tasks == 1 ? "" : "s", threads_at_hand(at), percent_of_run(at, at->row->total_ns));
  return (uint64_t)((double)at->row->total_ns * (1 - (tasks / threads_at_hand(at))));
}

// Of a loop's time, the least in which no member was at work.
static uint64_t empty_ns(const struct advice_case *at) {
  return less(at->row->total_ns, (double)(at->facts->thread_ns - at->facts->idle_thread_ns));
}

static bool has_slow_team(const struct advice_case *at) {
  return is_loop(at) && !has_fine_tasks(at) && over(empty_ns(at), at->row->total_ns) >= 0.5;
}

static uint64_t slow_team(const struct advice_case *at, struct advice *advice) {
  if (!has_slow_team(at))
    return 0;
  EVIDENCE("no thread is at work for %.0f%% of the loop (%.0f%% of the time), so its team is slow "
           "to start or to finish.",
           100 * over(empty_ns(at), at->row->total_ns), percent_of_run(at, empty_ns(at)));
  if (at->profile->wait_policy && strcasecmp(at->profile->wait_policy, "passive") == 0)
    advice->remedy = "Its threads may lack processors: use fewer. On an idle machine, give each "
                     "loop more to do, since its threads sleep between loops and wake slowly.";
  return empty_ns(at);
}

// The least thread time that the loop's workers spent off a processor. Where its rows were not
// watched, it is that of the whole pipeline.
static double off_cpu_ns(const struct advice_case *at) {
  const struct profile_pipeline *pipeline = at->pipeline;
  const struct row_facts *facts = at->facts;
  if (threads_is_watched(at->profile, facts->work_watched_ns))
    return (double)less(facts->work_thread_ns,
                        (double)facts->work_thread_ns *
                            over(facts->work_running_ns, facts->work_watched_ns));
  double working = over(at->all_facts->work_thread_ns, at->all_facts->thread_ns);
  double seen_ns = (working * (double)pipeline->watched_ns) - (double)pipeline->running_ns;
  bool is_fair = pipeline->process || pipeline->p50_ns >= LEAST_WATCHED_RUN_NS;
  double scale = is_fair ? over(at->all_facts->thread_ns, pipeline->watched_ns) : 1;
  return seen_ns > 0 ? seen_ns * scale : 0;
}

// Members that take turns on one processor are each on it whenever they work, and idle while they
// wait for it. Only their time on the kernel's run queue shows that, or a team that cannot fit.
static double descheduled_ns(const struct advice_case *at) {
  const struct profile *profile = at->profile;
  double team = over(at->row->team_threads, at->row->loops);
  double queued = over(profile->usage.queued_ns, profile->usage.runnable_ns);
  if (profile->cpus && team > profile->cpus && queued < 1 - (profile->cpus / team))
    queued = 1 - (profile->cpus / team);
  // Taking turns leaves gaps, or else spares the one at work. Without either, the machine is just
  // busy, and the time that the work spent off a processor is all that it cost.
  const struct row_facts *facts = at->facts;
  bool is_just_busy = threads_is_watched(profile, facts->work_watched_ns) &&
                      over(facts->work_running_ns, facts->work_watched_ns) < 1 - (queued / 2) &&
                      over(empty_ns(at), at->row->total_ns) < 0.05;
  double queued_ns = is_just_busy ? 0 : queued * (double)facts->thread_ns;
  return queued_ns > off_cpu_ns(at) ? queued_ns : off_cpu_ns(at);
}

// A member that has lost its processor keeps the others waiting too, however even the work is.
static uint64_t ragged_loop(const struct advice_case *at, struct advice *advice) {
  if (!is_loop(at) || has_fine_tasks(at) || has_few_tasks(at) || has_slow_team(at))
    return 0;
  double others = over(less(at->row->team_threads, (double)at->row->loops), at->row->team_threads);
  uint64_t ns = less(at->facts->idle_ns, (double)empty_ns(at) + (others * descheduled_ns(at)));
  if (over(ns, at->row->total_ns) < 0.2)
    return 0;
  EVIDENCE("its threads wait for each other for %.0f%% of the loop (%.0f%% of the time).",
           100 * over(at->facts->idle_ns, at->row->total_ns),
           percent_of_run(at, at->facts->idle_ns));
  return ns;
}

static bool is_serial(const struct row_facts *facts) {
  return over(facts->parallel_ns, facts->serial_ns) < 0.05;
}

// Whether a caller speaks for the row. A partial one speaks only for its own code.
static bool is_in_serial_stage(const struct advice_case *at) {
  const struct profile_row *rows = at->pipeline->rows;
  int32_t caller = at->row->parent;
  while (caller >= 0 && rows[caller].is_partial)
    caller = rows[caller].parent;
  return caller >= 0 && is_serial(&at->all_facts[caller]);
}

// The outermost row with nothing parallel in it, or else the row's own code.
static uint64_t serial_stage(const struct advice_case *at, struct advice *advice) {
  const struct profile_row *row = at->row;
  const struct row_facts *whole = at->all_facts;
  if (at->facts->is_in_loop || at->facts->is_foreign || !at->facts->serial_ns || runs_overlap(at) ||
      percent_of_run(at, whole->parallel_ns) < 5 || is_in_serial_stage(at))
    return 0;
  bool is_own_serial = over(row->thread_ns, row->self_ns) < 1.1;
  uint64_t own_ns = is_own_serial ? row->self_ns : 0;
  uint64_t ns = is_serial(at->facts) && !row->is_partial ? at->facts->serial_ns : own_ns;
  if (percent_of_run(at, ns) < 25)
    return 0;
  EVIDENCE("it works on one thread for %.0f%% of the time, so no number of threads can make the "
           "whole more than %.1f times faster.",
           percent_of_run(at, ns), over(at->pipeline->wall_ns, ns));
  return ns;
}

const struct advice_rule parallel_rules[] = {
    {"ragged_loop", ragged_loop,
     "Even out the work: make more and smaller pieces, and hand them out as threads come free, "
     "as schedule(dynamic) does."},
    {"slow_team", slow_team,
     "Its threads may lack processors: use fewer, or under OpenMP set OMP_WAIT_POLICY=passive "
     "so that idle ones do not spin. On an idle machine, give each loop more to do."},
    {"fine_tasks", fine_tasks,
     "Give each task more to do, make an outer loop parallel instead, or run this one serially."},
    {"few_tasks", few_tasks,
     "Split the work into at least as many pieces as there are threads, or collapse nested loops."},
    {"serial_stage", serial_stage, "Make it parallel too, or overlap it with another stage."},
    {0}};
