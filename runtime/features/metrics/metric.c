#include "features/metrics/metric.h"

#include <unistd.h>

#include "base/arena.h"
#include "core/thread.h"
#include "features/metrics/built_in.h"
#include "features/metrics/metric_totals.h"

// Goes with a job's record.
struct run {
  struct entry entry;
  job_handle handle;              // 0 once it has ended
  pid_t sharer_in;                // the process in which it counts among the sharers, or 0
  slot_set whole;                 // the slots that have missed no reading
  uint64_t amounts[METRIC_SLOTS]; // a thread metric's sum; a shared one's share at the start
};

// Goes with a thread's record.
struct baseline {
  struct entry entry;
  uint64_t period; // in which it was read
  slot_set asked;
  struct metric_readings readings;
};

bool metric_is_on;

static uint64_t period = 1; // advances at each start, stop and reset
static uint32_t sharers;
static pid_t own_pid;
static slot_set process_gaps;
static bool is_ending;
static struct metric_totals process;
static struct {
  uint64_t seen;  // the highest reading plus one; 0 before the first
  uint64_t share; // in METRIC_PARTS; it may wrap
} shared[METRIC_SLOTS];

// Metrics keep their records beside those of jobs, threads and pipelines, so that a process without
// any has none.
static void *beside(const void *owner) {
  return registry_find(KEY(owner, 0, &metric_is_on));
}

static void *make_beside(const void *owner, size_t bytes) {
  struct entry *entry = beside(owner);
  if (entry)
    return entry;
  entry = arena_allocate(bytes);
  return entry ? registry_add(entry, KEY(owner, 0, &metric_is_on)) : NULL;
}

// Returns what it was.
static uint64_t raise_to(uint64_t *highest, uint64_t value) {
  uint64_t seen = LOAD(*highest);
  while (value > seen && !COMPARE_SWAP(*highest, seen, value)) {
  }
  return seen;
}

static void add_to_process(uint32_t slot, uint64_t count) {
  FETCH_ADD(process.of[slot].count, count);
  STORE(process.of[slot].runs, 1);
}

// Returns the slots that could be read.
static slot_set read_shared(void) {
  struct metric_readings now;
  metric_list_read(PROF_METRIC_SHARED, &now);
  EACH_SLOT(slot, now.known) {
    uint64_t reading = now.totals[slot] + 1;
    uint64_t seen = raise_to(&shared[slot].seen, reading);
    if (!seen || reading < seen || timeline_is_stopped())
      continue;
    uint32_t count = LOAD(sharers);
    add_to_process(slot, reading - seen);
    if (count)
      FETCH_ADD(shared[slot].share, (reading - seen) * METRIC_PARTS / count);
  }
  return now.known;
}

static void charge_run(struct run *run, const struct metric_readings *rise, slot_set missed) {
  EACH_SLOT(slot, rise->known) {
    FETCH_ADD(run->amounts[slot], rise->totals[slot]);
  }
  if (missed)
    __atomic_fetch_and(&run->whole, ~missed, __ATOMIC_RELAXED);
}

static void charge(job_handle handle, const struct metric_readings *rise, slot_set missed) {
  for (const struct job *job; (job = job_find(handle)); handle = LOAD(job->parent)) {
    struct run *run = LOAD(job->pipeline) ? beside(job) : NULL;
    if (run && ACQUIRE(run->handle) == handle)
      charge_run(run, rise, missed);
  }
  EACH_SLOT(slot, rise->known) {
    add_to_process(slot, rise->totals[slot]);
  }
}

// Takes a new baseline, and gives the rise since the last. One from before a start, stop or reset
// is no use, since nobody can tell how much of the rise came after that.
static slot_set read_thread(struct baseline *baseline, struct metric_readings *rise) {
  struct baseline old = *baseline;
  baseline->period = LOAD(period);
  baseline->asked = metric_list_slots(PROF_METRIC_THREAD);
  metric_list_read(PROF_METRIC_THREAD, &baseline->readings);
  bool is_same_period = old.period == baseline->period;
  rise->known = 0;
  if (is_same_period && timeline_is_stopped())
    return 0;
  EACH_SLOT(slot, is_same_period ? old.readings.known & baseline->readings.known : 0) {
    rise->totals[slot] = baseline->readings.totals[slot] - old.readings.totals[slot];
    if (baseline->readings.totals[slot] >= old.readings.totals[slot])
      rise->known |= SLOT_BIT(slot);
  }
  if (old.asked & ~rise->known)
    __atomic_fetch_or(&process_gaps, old.asked & ~rise->known, __ATOMIC_RELAXED);
  return baseline->asked & ~rise->known;
}

// `ending` is the run that the thread is in, if its job has just ended; otherwise null.
static void hand_in(struct thread *thread, struct run *ending) {
  slot_set missed = metric_list_slots(PROF_METRIC_THREAD);
  if (!missed)
    return;
  struct metric_readings rise;
  rise.known = 0;
  struct baseline *baseline = make_beside(thread, sizeof *baseline);
  if (baseline)
    missed = read_thread(baseline, &rise);
  if (ending)
    charge_run(ending, &rise, missed);
  charge(ending ? 0 : thread->job, &rise, missed);
}

// The thread is only now taking this record, and a metric may keep what is the thread's beside it.
static void start_afresh(struct thread *thread) {
  struct baseline *baseline = make_beside(thread, sizeof *baseline);
  if (!baseline)
    return;
  struct metric_readings rise;
  baseline->asked = baseline->readings.known = 0;
  STORE(thread->is_busy, true);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  this_thread.record = thread;
  read_thread(baseline, &rise);
  this_thread.record = NULL;
  thread_unlock(thread);
}

static void metric_move(struct thread *thread, job_handle to) {
  if (!this_thread.record)
    start_afresh(thread);
  else if (job_invocation(to) != job_invocation(thread->job))
    hand_in(thread, NULL);
}

static void metric_begin(struct job *job, job_handle handle) {
  struct run *run = make_beside(job, sizeof *run);
  if (!run)
    return;
  slot_set known = read_shared();
  slot_set of_threads = metric_list_slots(PROF_METRIC_THREAD);
  EACH_SLOT(slot, known | of_threads) {
    STORE(run->amounts[slot], known & SLOT_BIT(slot) ? LOAD(shared[slot].share) : 0);
  }
  run->sharer_in = job_invocation(LOAD(job->parent)) ? 0 : LOAD(own_pid);
  if (run->sharer_in)
    FETCH_ADD(sharers, 1);
  STORE(run->whole, known | of_threads);
  RELEASE(run->handle, handle);
}

static void add_run(const struct run *run, const struct pipeline *pipeline, uint64_t duration_ns) {
  struct metric_totals *totals = make_beside(pipeline, sizeof *totals);
  slot_set in_parts = metric_list_slots(PROF_METRIC_SHARED);
  EACH_SLOT(slot, totals ? LOAD(run->whole) : 0) {
    struct metric_total *total = &totals->of[slot];
    uint64_t count = LOAD(run->amounts[slot]);
    if (in_parts & SLOT_BIT(slot)) {
      FETCH_ADD(total->parts, count % METRIC_PARTS);
      count /= METRIC_PARTS;
    }
    FETCH_ADD(total->count, count);
    FETCH_ADD(total->wall_ns, duration_ns);
    FETCH_ADD(total->runs, 1);
    raise_to(&total->most_count, count);
  }
}

static void metric_end(struct thread *thread, const struct ended_run *ended) {
  const struct job *job = ended->job;
  bool is_run = ended->stats != NULL;
  uint64_t duration_ns = ended->duration_ns;
  struct run *run = beside(job);
  job_handle handle = run ? EXCHANGE(run->handle, 0) : 0;
  if (!handle) // it began before any metric was added
    return;
  if (thread->job == handle) // a request that is closed from inside
    hand_in(thread, run);
  slot_set known = read_shared();
  EACH_SLOT(slot, known) {
    STORE(run->amounts[slot], LOAD(shared[slot].share) - LOAD(run->amounts[slot]));
  }
  __atomic_fetch_and(&run->whole, known | metric_list_slots(PROF_METRIC_THREAD), __ATOMIC_RELAXED);
  if (run->sharer_in == LOAD(own_pid))
    FETCH_ADD(sharers, -1U);
  if (is_run)
    add_run(run, LOAD(job->pipeline), duration_ns);
}

// The first slot of the energy metric; -1 if it is off, or its counters have never advanced.
static int energy_slot(void) {
  const struct metric *metric = METRIC_IS_ON() ? metric_list() : NULL;
  while (metric && metric->description.read != rapl_metric.read)
    metric = ACQUIRE(metric->next);
  bool works = metric && metric->slot_count && LOAD(process.of[metric->first_slot].count);
  return works ? (int)metric->first_slot : -1;
}

bool metric_energy_uj(const struct job *job, uint64_t *energy_uj) {
  int slot = energy_slot();
  const struct run *run = slot >= 0 ? beside(job) : NULL;
  slot_set whole = run ? LOAD(run->whole) >> slot : 0;
  if (!(whole & SLOT_BIT(RAPL_PACKAGE)))
    return false;
  const uint64_t *parts = &run->amounts[slot];
  uint64_t memory_parts = whole & SLOT_BIT(RAPL_MEMORY) ? parts[RAPL_MEMORY] : 0;
  *energy_uj = (parts[RAPL_PACKAGE] + memory_parts) / METRIC_PARTS;
  return true;
}

bool metric_process_energy_uj(uint64_t *energy_uj) {
  if (METRIC_IS_ON())
    read_shared();
  int slot = energy_slot();
  if (slot >= 0)
    *energy_uj =
        LOAD(process.of[slot + RAPL_PACKAGE].count) + LOAD(process.of[slot + RAPL_MEMORY].count);
  return slot >= 0;
}

// Reads everything that the calling thread can. If a new period follows, it has a baseline in that.
static void catch_up(bool ends_period) {
  struct thread *thread = this_thread.record ? thread_lock() : NULL;
  read_shared();
  if (thread)
    hand_in(thread, NULL);
  uint64_t now = ends_period ? FETCH_ADD(period, 1) + 1 : 0;
  struct baseline *baseline = thread ? beside(thread) : NULL;
  if (baseline && now)
    baseline->period = now;
  if (thread)
    thread_unlock(thread);
}

void metric_turn_on(void) {
  STORE(own_pid, getpid());
  RELEASE(metric_is_on, true);
  observer_add(
      &(struct observer){.move = metric_move, .run_begin = metric_begin, .run_end = metric_end});
  catch_up(false);
}

void metric_hand_in(bool is_process_ending) {
  if (METRIC_IS_ON())
    catch_up(false);
  if (is_process_ending)
    STORE(is_ending, true);
}

static void metric_before_clock(bool will_run) {
  if (METRIC_IS_ON() && will_run == timeline_is_stopped())
    catch_up(true);
}

static void clear(struct metric_totals *totals) {
  for (int slot = 0; totals && slot < METRIC_SLOTS; slot++) {
    struct metric_total *total = &totals->of[slot];
    STORE(total->runs, 0);
    STORE(total->wall_ns, 0);
    STORE(total->count, 0);
    STORE(total->parts, 0);
    STORE(total->most_count, 0);
  }
}

static void metric_reset(uint64_t now_ns) {
  (void)now_ns;
  if (!METRIC_IS_ON())
    return;
  pid_t pid = getpid();
  if (EXCHANGE(own_pid, pid) != pid) // a forked child has none of its parent's invocations
    STORE(sharers, 0);
  catch_up(true);
  STORE(process_gaps, 0);
  clear(&process);
  for (const struct pipeline *pipeline = pipeline_list(); pipeline; pipeline = pipeline->next)
    clear(beside(pipeline));
}

static void metric_poll(uint64_t system_ns) {
  static uint64_t due_ns;
  if (METRIC_IS_ON() && system_ns >= due_ns) {
    due_ns = system_ns + NS_PER_SECOND;
    read_shared();
  }
}

const struct metric_totals *metric_totals(const struct pipeline *pipeline) {
  if (pipeline != &pipeline_process)
    return beside(pipeline);
  if (!timeline_is_stopped())
    metric_hand_in(false);
  return &process;
}

const char *metric_process_gap(uint32_t slot) {
  if (LOAD(process_gaps) & SLOT_BIT(slot))
    return "leaves out readings that failed, or that spanned another thread's start, stop or reset";
  return LOAD(is_ending) ? NULL : "running threads count up to their last change of invocation";
}

static void end_thread(struct thread *thread) {
  (void)thread;
  metric_hand_in(false);
}

static void end_process(void) {
  metric_hand_in(true);
}

static bool put_pipeline(const struct pipeline *pipeline, struct durations *scratch,
                         struct profile_pipeline *out) {
  (void)scratch;
  return metric_figures(pipeline, out);
}

struct feature metrics_feature = {.start = metric_list_start,
                                  .thread_end = end_thread,
                                  .exit = end_process,
                                  .reset = metric_reset,
                                  .set_clock = metric_before_clock,
                                  .sample = metric_poll,
                                  .put_pipeline = put_pipeline};
