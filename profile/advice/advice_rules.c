#include "advice/advice_rules.h"

#include "model/labels.h"
#include "model/threads.h"
#include "model/units.h"

#include <string.h>
#include <strings.h>

enum {
  // Waking a thread and handing it a task take a microsecond or so.
  LEAST_TASK_NS = 5000,
  // With fewer operations a call than this, there is no loop worth vectorising.
  LEAST_LOOP_OPERATIONS = 1000,
  // A row that takes longer for each operation and access spends its time on something else.
  MOST_OPERATION_NS = 25,
  // Shorter runs are watched mostly when they are descheduled, so their figures cannot be scaled
  // up.
  LEAST_WATCHED_RUN_NS = 20000000,
  // Freeing that takes over this many times as long as allocating is of other rows' blocks.
  MOST_FREEING_RATIO = 3,
  LEAST_ALLOCATIONS_A_RUN = 10,
  // A minor fault clears a page, and the page has to be given back too.
  USUAL_FAULT_NS = 700,
  MOST_FAULT_NS = 3000,
  // With this many faults for each page at its peak, a process is not just growing.
  LEAST_FAULTS_A_PAGE = 3,
  LEAST_FAULTING_RUNS = 5
};

#define VECTOR_REMARKS                                                                             \
  "-Rpass-analysis=loop-vectorize or -fopt-info-vec-missed says what is in the way."

#define EVIDENCE(...) snprintf(advice->evidence, sizeof advice->evidence, __VA_ARGS__)

static double over(uint64_t part, uint64_t whole) {
  return whole ? (double)part / (double)whole : 0;
}

static uint64_t less(uint64_t ns, double other_ns) {
  return other_ns < (double)ns ? ns - (uint64_t)other_ns : 0;
}

static double percent_of_run(const struct advice_case *at, uint64_t ns) {
  return 100 * over(ns, at->pipeline->wall_ns);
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

// The child with the most time, if that is over `least_ns`.
static const struct profile_row *main_child(const struct advice_case *at,
                                            const struct profile_row *row, uint64_t least_ns) {
  const struct profile_row *rows = at->pipeline->rows;
  const struct profile_row *best = NULL;
  for (int32_t i = at->nodes[row - rows].first_child; i != TREE_NONE; i = at->nodes[i].next_sibling)
    if (rows[i].kind != ROW_PROFILER && rows[i].total_ns > least_ns &&
        (!best || rows[i].total_ns > best->total_ns))
      best = &rows[i];
  return best;
}

// Follows the lock's main holder down for as long as one callee has most of its time.
static void name_holder(const struct advice_case *at, struct advice *advice) {
  const struct profile_row *lock = at->facts->longest_lock;
  const struct profile_row *thread = main_child(at, lock, lock->total_ns / 10);
  if (!thread || thread->kind != ROW_THREAD)
    return;
  const struct profile_row *function = NULL;
  const struct profile_row *next = thread;
  while ((next = main_child(at, next, thread->total_ns / 2)) && next->kind != ROW_WAIT &&
         next->kind != ROW_LIBRARY)
    function = next;
  size_t used = strlen(advice->evidence);
  snprintf(advice->evidence + used, sizeof advice->evidence - used,
           " For %.0f%% of that, the holder is %s%s%s%s%s.",
           100 * over(thread->total_ns, at->facts->lock_ns), labels_brief(thread).text,
           function ? ", mostly in " : "", function ? labels_brief(function).text : "",
           next ? ", calling " : "", next ? labels_brief(next).text : "");
}

static uint64_t lock_contention(const struct advice_case *at, struct advice *advice) {
  if (at->profile->threads < 2 || !at->facts->lock_ns)
    return 0;
  EVIDENCE("it waits for locks for %.0f%% of the time.", percent_of_run(at, at->facts->lock_ns));
  name_holder(at, advice);
  return at->facts->lock_ns;
}

static const struct profile_metric *measured_faults(const struct profile_pipeline *pipeline) {
  for (size_t i = 0; i < pipeline->metrics.count; i++) {
    const struct profile_metric *each = &pipeline->metrics.items[i];
    if (each->runs && strcmp(each->metric, "rusage") == 0 &&
        strcmp(each->name, "minor page faults") == 0)
      return each;
  }
  return NULL;
}

static const struct profile_row *largest_allocator(const struct profile_pipeline *pipeline) {
  const struct profile_row *best = pipeline->rows;
  for (size_t i = 1; i < pipeline->row_count; i++)
    if (pipeline->rows[i].kind != ROW_PIPELINE && pipeline->rows[i].heap.bytes > best->heap.bytes)
      best = &pipeline->rows[i];
  return best;
}

// An allocator gives a large block back to the kernel when it is freed, so the next run faults each
// page in again. That time is in whichever row touches the page first, and looks like its work.
static uint64_t page_faults(const struct advice_case *at, struct advice *advice) {
  const struct profile_usage *usage = &at->profile->usage;
  const struct profile_pipeline *pipeline = at->pipeline;
  double refaults = over(usage->minor_faults, usage->peak_pages);
  if (at->row->parent >= 0 || (usage->peak_pages && refaults < LEAST_FAULTS_A_PAGE))
    return 0;
  double fault_ns =
      usage->peak_pages ? over(usage->system_ns, usage->minor_faults) : USUAL_FAULT_NS;
  fault_ns = fault_ns < MOST_FAULT_NS ? fault_ns : MOST_FAULT_NS;
  const struct profile_metric *faults = pipeline->process ? NULL : measured_faults(pipeline);
  double share = 0;
  if (faults) {
    double a_run = faults->total / (double)faults->runs;
    if (faults->runs < LEAST_FAULTING_RUNS || faults->maximum > faults->total / 2)
      return 0;
    share = faults->total * fault_ns * over(pipeline->wall_ns, faults->wall_ns) *
            over(1, at->facts->thread_ns);
    EVIDENCE("each run takes %.0f page faults, which cost about %.0f%% of the time.", a_run,
             share < 1 ? 100 * share : 100);
  } else if (at->is_busiest && usage->peak_pages) {
    share = fault_ns * over(usage->minor_faults, usage->user_ns + usage->system_ns);
    EVIDENCE("the process takes %s page faults, %.0f for each page that it holds at its peak, and "
             "they cost about %.0f%% of its CPU time.",
             figure_count(usage->minor_faults).text, refaults, 100 * share);
  }
  advice->row = largest_allocator(pipeline);
  if (share < 0.1)
    return 0;
  return share < 1 ? (uint64_t)(share * (double)pipeline->wall_ns) : pipeline->wall_ns;
}

static uint64_t allocator_ns(const struct row_facts *facts) {
  bool frees_its_own = facts->freeing_ns / MOST_FREEING_RATIO <= facts->allocating_ns;
  return facts->allocating_ns + (frees_its_own ? facts->freeing_ns : 0);
}

static uint64_t hot_allocation(const struct advice_case *at, struct advice *advice) {
  double allocations = over(at->row->heap.allocations, at->pipeline->runs);
  if (allocations < LEAST_ALLOCATIONS_A_RUN)
    return 0;
  EVIDENCE("it allocates %s times a run%s, and spends %.0f%% of the time in the allocator.",
           figure_count((uint64_t)allocations).text,
           at->facts->is_in_loop ? " in a parallel loop" : "",
           percent_of_run(at, allocator_ns(at->facts)));
  return allocator_ns(at->facts);
}

// As containers make it: no one row matters, and all of them together do.
static uint64_t scattered_allocation(const struct advice_case *at, struct advice *advice) {
  uint64_t ns = 0;
  uint64_t allocations = 0;
  uint64_t places = 0;
  for (size_t i = 0; at->row->parent < 0 && i < at->pipeline->row_count; i++) {
    const struct profile_row *row = &at->pipeline->rows[i];
    const struct row_facts *facts = &at->all_facts[i];
    uint64_t own_ns = allocator_ns(facts);
    if (row->kind == ROW_PIPELINE || (own_ns && advice_is_at_stake(at->pipeline, own_ns)))
      continue;
    ns += facts->allocating_ns + facts->freeing_ns;
    allocations += row->heap.allocations;
    places += row->heap.allocations > 0;
  }
  double a_run = over(allocations, at->pipeline->runs);
  if (a_run < LEAST_ALLOCATIONS_A_RUN || places < 2 || percent_of_run(at, ns) < 15)
    return 0;
  EVIDENCE("%s rows allocate %s times a run between them, and the allocator takes %.0f%% of the "
           "time.",
           figure_count(places).text, figure_count((uint64_t)a_run).text, percent_of_run(at, ns));
  return ns;
}

static double accesses(const uint64_t *counts) {
  return (double)counts[COUNTER_SCALAR_ACCESSES] + (double)counts[COUNTER_VECTOR_ACCESSES] +
         (double)counts[COUNTER_GATHER_ACCESSES];
}

static bool is_hot_loop(const struct advice_case *at) {
  const uint64_t *counts = at->row->counters.of;
  double calls = counts[COUNTER_CALLS] ? (double)counts[COUNTER_CALLS] : (double)at->pipeline->runs;
  return percent_of_run(at, at->row->self_ns) >= 20 && calls > 0 &&
         (double)counts[COUNTER_FLOPS] + accesses(counts) >= LEAST_LOOP_OPERATIONS * calls;
}

// Parsers, interpreters, sorts and hash tables are integer code that no compiler can vectorise, and
// counts do not tell them from a loop over pixels. So integer code must be most of the pipeline,
// and call next to nothing.
static bool may_suit_vectors(const struct advice_case *at) {
  const struct profile_row *row = at->row;
  double flops = (double)row->counters.of[COUNTER_FLOPS];
  return 8 * flops >= accesses(row->counters.of) ||
         (percent_of_run(at, row->self_ns) > 50 && !row->is_partial &&
          over(row->self_ns + at->facts->idle_ns + at->facts->profiler_ns, row->total_ns) > 0.99);
}

static uint64_t scalar_loop(const struct advice_case *at, struct advice *advice) {
  const uint64_t *counts = at->row->counters.of;
  double all = (double)counts[COUNTER_FLOPS] + accesses(counts);
  double vector = (double)counts[COUNTER_VECTOR_FLOPS] + (double)counts[COUNTER_VECTOR_ACCESSES] +
                  (double)counts[COUNTER_GATHER_ACCESSES];
  if (!is_hot_loop(at) || vector > all / 100 || !may_suit_vectors(at) ||
      (double)at->row->thread_ns > MOST_OPERATION_NS * all)
    return 0;
  EVIDENCE("it takes %.0f%% of the time, and %s of its operations and accesses use vectors.",
           percent_of_run(at, at->row->self_ns), vector > 0 ? "under 1%" : "none");
  if (at->profile->optimization && strcmp(at->profile->optimization, "-O3") == 0)
    advice->remedy = "If its iterations are independent, restrict or `omp simd` may vectorise "
                     "it; " VECTOR_REMARKS;
  return at->row->self_ns;
}

// Each gather has a load of its indices beside it, so a loop of little else has a third.
static uint64_t gathers(const struct advice_case *at, struct advice *advice) {
  const uint64_t *counts = at->row->counters.of;
  if (!is_hot_loop(at) || 3.5 * (double)counts[COUNTER_GATHER_ACCESSES] <= accesses(counts))
    return 0;
  EVIDENCE("it takes %.0f%% of the time, and %.0f%% of its accesses are gathers or scatters, which "
           "touch memory once for each lane.",
           percent_of_run(at, at->row->self_ns),
           100 * (double)counts[COUNTER_GATHER_ACCESSES] / accesses(counts));
  return at->row->self_ns;
}

// The process's device figures include its pipelines', which have advice of their own.
static bool speaks_for_devices(const struct advice_case *at) {
  for (size_t i = 0; at->pipeline->process && i < at->profile->pipeline_count; i++)
    if (!at->profile->pipelines[i].process && profile_offloads(&at->profile->pipelines[i]))
      return false;
  return at->row->parent < 0;
}

static uint64_t transfer_ns(const struct profile_pipeline *pipeline) {
  return pipeline->offload[OFFLOAD_WRITE].ns + pipeline->offload[OFFLOAD_READ].ns;
}

static uint64_t heavy_transfers(const struct advice_case *at, struct advice *advice) {
  const struct profile_pipeline *pipeline = at->pipeline;
  if (!speaks_for_devices(at))
    return 0;
  double kernel_ns = 0;
  for (size_t i = 0; i < pipeline->kernel_count; i++)
    kernel_ns += (double)pipeline->kernels[i].device_ns;
  if (kernel_ns <= 0 || (double)transfer_ns(pipeline) <= kernel_ns)
    return 0;
  EVIDENCE(
      "moving %s to and from the device takes %s, and the kernels only %s.",
      figure_bytes(pipeline->offload[OFFLOAD_WRITE].bytes + pipeline->offload[OFFLOAD_READ].bytes)
          .text,
      figure_duration((double)transfer_ns(pipeline)).text, figure_duration(kernel_ns).text);
  return transfer_ns(pipeline);
}

// A directive's transfers are timed as part of its launch.
static uint64_t round_trips(const struct advice_case *at, struct advice *advice) {
  const struct profile_pipeline *pipeline = at->pipeline;
  const struct profile_operation *offload = pipeline->offload;
  uint64_t moved = offload[OFFLOAD_WRITE].bytes + offload[OFFLOAD_READ].bytes;
  double share = 2 * over(pipeline->round_trips.bytes, moved);
  if (!speaks_for_devices(at) || share < 0.25)
    return 0;
  EVIDENCE("a buffer is read from the device and then sent back, %s in all: %.0f%% of the bytes "
           "moved.",
           figure_things(pipeline->round_trips.calls, "time", "times").text, 100 * share);
  uint64_t ns = transfer_ns(pipeline) ? transfer_ns(pipeline) : offload[OFFLOAD_LAUNCH].ns;
  return share < 1 ? (uint64_t)(share * (double)ns) : ns;
}

const struct advice_rule advice_rules[] = {
    {"ragged_loop", ragged_loop,
     "Even out the work: make more and smaller pieces, and hand them out as threads come free, "
     "as schedule(dynamic) does."},
    {"slow_team", slow_team,
     "Its threads may lack processors: use fewer, or set OMP_WAIT_POLICY=passive so that idle ones "
     "do not spin. On an idle machine, give each loop more to do."},
    {"fine_tasks", fine_tasks,
     "Give each task more to do, make an outer loop parallel instead, or run this one serially."},
    {"few_tasks", few_tasks,
     "Split the work into at least as many pieces as there are threads, or collapse nested loops."},
    {"serial_stage", serial_stage, "Make it parallel too, or overlap it with another stage."},
    {"lock_contention", lock_contention,
     "Do less under the lock, or give each thread its own data and combine them at the end."},
    {"hot_allocation", hot_allocation,
     "Allocate once outside the loop, for each thread if it is parallel, and reuse the memory."},
    {"scattered_allocation", scattered_allocation,
     "Reserve room in containers, reuse objects from run to run, or take them from an arena."},
    {"page_faults", page_faults,
     "Memory that is freed goes back to the kernel, and is faulted in again. Keep large buffers "
     "from run to run instead of allocating and freeing them."},
    {"scalar_loop", scalar_loop,
     "If its iterations are independent, -O3, restrict or `omp simd` may vectorise "
     "it; " VECTOR_REMARKS},
    {"gathers", gathers,
     "Lay the data out in the order that the loop reads it, or copy it into that order once."},
    {"heavy_transfers", heavy_transfers,
     "Do more on the device for each transfer, overlap transfers with kernels, or do this work on "
     "the host."},
    {"round_trips", round_trips,
     "Leave it on the device between kernels, as `omp target data` does, unless the host must "
     "change it."},
    {0}};
