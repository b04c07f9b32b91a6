#include "process/sampler.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>

#include "base/warning.h"
#include "billing/billing.h"
#include "billing/collector.h"
#include "core/thread.h"
#include "features/metrics/metric.h"
#include "features/overhead/entry_watch.h"
#include "features/trace/trace_writer.h"
#include "process/report.h"
#include "process/settings.h"
#include "process/signals.h"
#include "sampler/cpu_watch.h"
#include "sampler/looks.h"
#include "sampler/tour.h"

enum { CHECK_NS = 20000000, MANY_THREADS = 32, MOST_CPU_PERCENT = 7, PATIENCE_SECONDS = 3 };

static pthread_t sampler;
static bool is_started;
static enum main_thread main_thread;
static sigset_t program_mask;
static void (*last_work)(void);
static uint32_t wake_count;

static uint64_t earlier(uint64_t a_ns, uint64_t b_ns) {
  return a_ns < b_ns ? a_ns : b_ns;
}

static uint64_t later_by(uint64_t ns, uint64_t delay_ns) {
  return delay_ns == NEVER_NS ? NEVER_NS : ns + delay_ns;
}

// A high rate is the user's choice, but the cost of visiting many threads is not.
static void limit_cost(uint64_t system_ns) {
  static uint64_t since_ns, since_cpu_ns;
  if (billing_totals().threads < MANY_THREADS) {
    since_ns = 0;
    return;
  }
  if (since_ns && system_ns - since_ns < CHECK_NS + (8 * timeline.interval_ns))
    return;
  uint64_t cpu_ns = platform_clock_ns(CLOCK_THREAD_CPUTIME_ID);
  if (since_ns && 100 * (cpu_ns - since_cpu_ns) > MOST_CPU_PERCENT * (system_ns - since_ns)) {
    STORE(timeline.interval_ns, 2 * timeline.interval_ns);
    warning_raise(WARNING_SLOWED, NULL);
  }
  since_ns = system_ns;
  since_cpu_ns = cpu_ns;
}

// Returns when the next one is due, on CLOCK_MONOTONIC.
static uint64_t take_sample(uint64_t system_ns) {
  collector_lock();
  if (system_ns >= collector_warm_ns)
    collector_start();
  uint64_t wake_ns = looks_serve();
  cpu_watch_look();
  entry_watch_step();
  metric_poll(system_ns);
  limit_cost(system_ns);
  uint64_t due_ns = earlier(timeline_system_ns(wake_ns), collector_warm_ns);
  collector_unlock();
  return due_ns;
}

static void *run(void *unused) {
  this_thread.is_excluded = true;
  platform_become_sampler();
  uint64_t flush_ns = later_by(platform_clock_ns(CLOCK_MONOTONIC), settings.flush_ns);
  for (uint64_t check_ns = 0;;) {
    uint32_t seen = ACQUIRE(wake_count);
    if (ACQUIRE(last_work)) {
      tour_go_home();
      last_work();
      return unused;
    }
    uint64_t system_ns = platform_clock_ns(CLOCK_MONOTONIC);
    uint64_t due_ns = take_sample(system_ns);
    quick_clock_calibrate();
    due_ns = earlier(due_ns, trace_serve(system_ns));
    signals_serve();
    if (system_ns >= flush_ns) {
      sampler_run_apart(report_flush);
      flush_ns = later_by(platform_clock_ns(CLOCK_MONOTONIC), settings.flush_ns);
    }
    if (LOAD(main_thread) != MAIN_WATCHED) {
      if (system_ns >= check_ns && platform_is_last_thread(LOAD(main_thread) == MAIN_EXITED)) {
        tour_go_home();
        pthread_sigmask(SIG_SETMASK, &program_mask, NULL);
        return unused; // libc now calls exit on this thread
      }
      check_ns = system_ns >= check_ns ? system_ns + CHECK_NS : check_ns;
      due_ns = earlier(due_ns, check_ns);
    }
    tour_travel();
    platform_sleep(&wake_count, seen, earlier(due_ns, flush_ns));
  }
}

void sampler_start(void) {
  sigset_t all;
  sigfillset(&all);
  last_work = NULL;
  looks_begin();
  pthread_sigmask(SIG_SETMASK, &all, &program_mask);
  is_started = pthread_create(&sampler, NULL, run, NULL) == 0;
  pthread_sigmask(SIG_SETMASK, &program_mask, NULL);
  if (!is_started) {
    STORE(timeline.interval_ns, 0);
    warning_raise(WARNING_NO_SAMPLER, NULL);
  }
}

void sampler_wake(void) {
  __atomic_fetch_add(&wake_count, 1, __ATOMIC_RELEASE);
  platform_wake(&wake_count);
}

// It waits for as long as the sampler gets anywhere, which its CPU clock shows.
void sampler_finish(void (*last)(void)) {
  clockid_t progress;
  if (!is_started || pthread_equal(sampler, pthread_self()) ||
      pthread_getcpuclockid(sampler, &progress) != 0) {
    last();
    return;
  }
  RELEASE(last_work, last);
  tour_recall();
  sampler_wake();
  for (uint64_t seen_ns = NEVER_NS, cpu_ns = 0; cpu_ns != seen_ns;) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    if (pthread_timedjoin_np(sampler, NULL, &deadline) != ETIMEDOUT)
      return;
    seen_ns = cpu_ns;
    cpu_ns = platform_clock_ns(progress);
  }
}

static void *run_apart(void *work) {
  this_thread.is_excluded = true;
  platform_own_descriptors();
  ((void (*)(void))work)();
  return NULL;
}

void sampler_run_apart(void (*work)(void)) {
  pthread_t thread;
  tour_go_home();
  if (pthread_create(&thread, NULL, run_apart, (void *)work) == 0)
    pthread_join(thread, NULL);
}

void sampler_note_main(enum main_thread state) {
  STORE(main_thread, state);
  sampler_wake();
}
