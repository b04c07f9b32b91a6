#include "features/lines/lines.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/settings.h"
#include "base/warning.h"
#include "core/thread.h"
#include "features/lines/pc_counts.h"
#include "features/lines/pc_modules.h"
#include "features/lines/pc_source.h"
#include "features/lines/perf_probe.h"
#include "model/addresses.h"
#include "model/profile.h"
#include "sampler/wake.h"

enum { MOST_RATE_HZ = 20000, MOST_WATCHES = 4096, ENDED_TO_WAKE = 16 };

// CPU timers fire only at the kernel's ticks, which are at most this far apart.
enum { LONGEST_TICK_NS = 10000000 };

// The records that begin before a position, and after the previous mark's, are this job's.
struct mark {
  uint64_t until;
  job_handle job;
};

struct pc_watch {
  struct pc_source source;
  struct thread *thread;
  struct pc_watch *next;

  // Written by the thread.
  uint64_t marked_until, mark_count;
  uint64_t final_cpu_ns;
  bool has_ended;

  // Written by the collector.
  _Alignas(64) uint64_t used_marks;
  uint64_t last_cpu_ns;
  bool has_gap; // the ring overflowed while profiling was stopped
  struct mark marks[];
};

// Null while the feature is off. The kernel clears it in any child, even one made without the fork
// handlers, where the events' rings are not mapped.
static bool *is_ours;

static double rate_hz;
static size_t most_marks; // more than a ring holds records, and each mark has one of its own
static struct pc_watch *arrivals, *watches;
static uint32_t watch_count, ended_count;
static bool is_counting;
static struct {
  uint64_t samples[METHODS], cpu_ns;
} totals;

static struct pc_watch **watch_of(const struct thread *thread) {
  return FEATURE_STATE(lines_feature, IN_THREAD, thread);
}

static bool is_on(void) {
  return is_ours && *is_ours;
}

static size_t watch_bytes(void) {
  return sizeof(struct pc_watch) + (most_marks * sizeof(struct mark));
}

static struct pc_source *own_source(void) {
  struct pc_watch *watch = this_thread.record ? *watch_of(this_thread.record) : NULL;
  return watch ? &watch->source : NULL;
}

static void lines_initialize(double asked_hz) {
  rate_hz = asked_hz < MOST_RATE_HZ ? asked_hz : MOST_RATE_HZ;
  pc_source_initialize(rate_hz, own_source);
  most_marks = pc_plan.ring_bytes / sizeof(struct mark);
  if (!pc_modules_initialize() || !(is_ours = platform_map(pc_plan.page_bytes))) {
    warning_raise(WARNING_LINES_REFUSED, NULL);
    return;
  }
  pc_plan.may_use_events =
      madvise(is_ours, pc_plan.page_bytes, MADV_WIPEONFORK) == 0 && !perf_probe_is_fatal();
  *is_ours = true;
}

static struct pc_watch *open_watch(void) {
  struct pc_watch *watch = platform_map(watch_bytes());
  if (!watch || pc_source_open(&watch->source))
    return watch;
  platform_unmap(watch, watch_bytes());
  return NULL;
}

static void end_watch(struct thread *thread) {
  struct pc_watch *watch = EXCHANGE(*watch_of(thread), NULL);
  if (!watch)
    return;
  bool are_many = FETCH_ADD(ended_count, 1) + 1 >= ENDED_TO_WAKE;
  RELEASE(watch->has_ended, true);
  if (are_many) // rings are locked memory, and the sampler may have no tick to wake for
    sampler_wake();
}

static void lines_watch(struct thread *thread) {
  if (!is_on())
    return;
  int saved = errno;
  end_watch(thread); // of a thread that died without a word
  struct pc_watch *watch = FETCH_ADD(watch_count, 1) < MOST_WATCHES ? open_watch() : NULL;
  if (watch) {
    watch->thread = thread;
    RELEASE(*watch_of(thread), watch);
    PUSH(arrivals, watch);
  } else {
    FETCH_ADD(watch_count, -1U);
    warning_raise(WARNING_LINES_REFUSED, NULL);
  }
  errno = saved;
}

static void lines_settle(struct thread *thread) {
  struct pc_watch *watch = *watch_of(thread);
  if (!watch || !*is_ours)
    return;
  uint64_t head = pc_source_head(&watch->source);
  if (head == watch->marked_until)
    return;
  for (const struct job *job = job_mark(thread->job, JOB_KEPT); job;)
    job = job_mark(LOAD(job->parent), JOB_KEPT);
  watch->marked_until = head;
  watch->marks[watch->mark_count % most_marks] = (struct mark){head, thread->job};
  RELEASE(watch->mark_count, watch->mark_count + 1);
}

static void lines_unwatch(struct thread *thread) {
  struct pc_watch *watch = *watch_of(thread);
  if (!watch || !is_on())
    return;
  lines_settle(thread);
  watch->final_cpu_ns = platform_clock_ns(CLOCK_THREAD_CPUTIME_ID) - watch->source.start_cpu_ns;
  end_watch(thread);
}

static void admit_arrivals(void) {
  for (struct pc_watch *watch = LOAD(arrivals) ? EXCHANGE(arrivals, NULL) : NULL; watch;) {
    struct pc_watch *next = watch->next;
    watch->next = watches;
    watches = watch;
    watch = next;
  }
}

static void lines_note_fork(void) {
  if (!is_ours)
    return;
  for (struct thread *thread = thread_list(); thread; thread = thread->next)
    *watch_of(thread) = NULL;
  for (admit_arrivals(); watches;) {
    struct pc_watch *watch = watches;
    watches = watch->next;
    pc_source_forget(&watch->source);
    platform_unmap(watch, watch_bytes());
  }
  watch_count = ended_count = 0;
  *is_ours = true;
  if (this_thread.record)
    lines_watch(this_thread.record);
}

// The thread's CPU time since the last call.
static uint64_t advance(struct pc_watch *watch, uint64_t cpu_ns) {
  uint64_t passed_ns = cpu_ns > watch->last_cpu_ns ? cpu_ns - watch->last_cpu_ns : 0;
  if (watch->has_gap)
    passed_ns = pc_plan.period_ns;
  watch->has_gap = false;
  watch->last_cpu_ns = cpu_ns;
  totals.cpu_ns += is_counting ? passed_ns : 0;
  return passed_ns;
}

// An event's sample stands for one period, since those that fall in the kernel are dropped. A
// timer's stands for the time since the last, unless the signal was blocked for long.
static uint64_t weight_ns(const struct pc_watch *watch, uint64_t passed_ns) {
  uint64_t most_ns = pc_plan.period_ns + (2 * LONGEST_TICK_NS);
  if (watch->source.method == METHOD_PERF_EVENT)
    return pc_plan.period_ns;
  return passed_ns < most_ns ? passed_ns : most_ns;
}

static void bill_until(struct pc_watch *watch, uint64_t until, job_handle handle) {
  for (struct pc_sample sample; watch->source.ring->data_tail < until;) {
    if (!pc_source_take(&watch->source, &sample))
      continue;
    uint64_t ns = weight_ns(watch, advance(watch, sample.cpu_ns));
    if (!is_counting)
      continue;
    totals.samples[watch->source.method]++;
    struct pc_place place = pc_modules_place(sample.address);
    pc_counts_add(NULL, place, ns);
    for (const struct job *job = job_mark(handle, JOB_KEPT); job;
         job = job_mark(job->parent, JOB_KEPT))
      if (job->pipeline)
        pc_counts_add(job, place, ns);
  }
}

// A thread marks before it moves, so its job is read before its marks.
static void drain(struct pc_watch *watch, bool has_ended) {
  uint64_t head = pc_source_head(&watch->source);
  job_handle current = has_ended ? 0 : ACQUIRE(watch->thread->job);
  uint64_t mark_count = ACQUIRE(watch->mark_count);
  bool is_full = pc_source_is_full(&watch->source, head);
  for (; watch->used_marks < mark_count; watch->used_marks++) {
    struct mark mark = watch->marks[watch->used_marks % most_marks];
    bill_until(watch, mark.until, mark.job);
  }
  bill_until(watch, head, current);
  if (is_full && is_counting)
    warning_raise(WARNING_LINES_LOST, NULL);
  watch->has_gap |= is_full && !is_counting;
}

static void release(struct pc_watch *watch) {
  advance(watch, watch->final_cpu_ns);
  pc_source_close(&watch->source);
  platform_unmap(watch, watch_bytes());
  FETCH_ADD(watch_count, -1U);
  FETCH_ADD(ended_count, -1U);
}

// Every start and stop drains at once, so all that is in the rings was taken in one state.
static void lines_drain(uint64_t now_ns) {
  (void)now_ns;
  if (!is_on())
    return;
  admit_arrivals();
  pc_modules_begin_round();
  bool lost_signal = pc_source_lost_signal();
  if (lost_signal)
    warning_raise(WARNING_LINES_REFUSED, NULL);
  for (struct pc_watch **link = &watches, *watch; (watch = *link);) {
    bool has_ended = ACQUIRE(watch->has_ended);
    if (lost_signal)
      pc_source_stop_timer(&watch->source);
    drain(watch, has_ended);
    if (has_ended) {
      *link = watch->next;
      release(watch);
    } else {
      link = &watch->next;
    }
  }
  is_counting = !timeline_is_stopped();
}

static void lines_fold(const struct job *job) {
  if (is_ours && job->pipeline)
    pc_counts_fold(job, job->epoch == timeline.epoch && !(LOAD(job->state) & JOB_QUERY));
}

static void lines_reset(uint64_t now_ns) {
  (void)now_ns;
  if (!is_ours)
    return;
  pc_counts_reset();
  totals = (__typeof__(totals)){0};
}

static bool lines_take(struct profile *profile) {
  if (!is_ours)
    return true;
  struct addresses *out = profile->addresses = calloc(1, sizeof *out);
  if (!out)
    return false;
  out->rate_hz = rate_hz;
  out->cpu_ns = totals.cpu_ns;
  for (int method = 0; method < METHODS; method++)
    out->samples[method] = totals.samples[method];
  return pc_modules_take(out) && pc_counts_take(out);
}

static void start(void) {
  static const struct observer observer = {.settle = lines_settle};
  if (!settings.has_lines)
    return;
  lines_initialize(settings.rate_hz);
  if (is_on())
    observer_add(&observer);
  if (this_thread.record)
    lines_watch(this_thread.record);
}

struct feature lines_feature = {.bytes[IN_THREAD] = sizeof(struct pc_watch *),
                                .start = start,
                                .fork = lines_note_fork,
                                .thread_begin = lines_watch,
                                .thread_end = lines_unwatch,
                                .reset = lines_reset,
                                .catch_up = lines_drain,
                                .fold = lines_fold,
                                .put_profile = lines_take};
