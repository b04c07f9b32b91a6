#include "process/sampler.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/settings.h"
#include "base/warning.h"
#include "billing/billing.h"
#include "billing/collector.h"
#include "core/feature.h"
#include "core/thread.h"
#include "features/live/live.h"
#include "process/last_thread.h"
#include "process/lifecycle.h"
#include "process/real_time.h"
#include "process/report.h"
#include "process/saving.h"
#include "process/signals.h"
#include "sampler/apart.h"
#include "sampler/rounds.h"
#include "sampler/schedule.h"
#include "sampler/tour.h"
#include "sampler/trunk.h"

enum { CHECK_NS = 20000000, MANY_THREADS = 32, MOST_CPU_PERCENT = 7, PATIENCE_SECONDS = 3 };

// Not the default of 8 MiB, which would count against mlockall and ulimit. Reports and the read
// functions of the program's metrics run on it.
enum { STACK_BYTES = 512 << 10 };

static struct sampler {
  pthread_mutex_t control; // held to start or end the thread
  pthread_t thread;
  pid_t id;
  bool is_started;
  bool is_leaving;
  void (*last_work)(void); // what it does as it leaves, at exit
  uint32_t asides;         // calls for which it has stepped aside
  bool is_due_back;
  cpu_set_t cpus; // that it had when it stepped aside, or none
  sigset_t program_mask;
  uint64_t flush_ns;
  uint64_t cost_since_ns, cost_since_cpu_ns; // see limit_cost
} sampler;

static uint64_t earlier(uint64_t a_ns, uint64_t b_ns) {
  return a_ns < b_ns ? a_ns : b_ns;
}

static uint64_t later_by(uint64_t ns, uint64_t delay_ns) {
  return delay_ns == NEVER_NS ? NEVER_NS : ns + delay_ns;
}

// A high rate is the user's choice, but the cost of visiting many threads is not.
static void limit_cost(uint64_t system_ns) {
  uint64_t since_ns = sampler.cost_since_ns;
  if (round_totals.threads < MANY_THREADS) {
    sampler.cost_since_ns = 0;
    return;
  }
  if (since_ns && system_ns - since_ns < CHECK_NS + (8 * timeline.interval_ns))
    return;
  uint64_t cpu_ns = platform_clock_ns(CLOCK_THREAD_CPUTIME_ID);
  if (since_ns &&
      100 * (cpu_ns - sampler.cost_since_cpu_ns) > MOST_CPU_PERCENT * (system_ns - since_ns)) {
    STORE(timeline.interval_ns, 2 * timeline.interval_ns);
    warning_raise(WARNING_SLOWED, NULL);
  }
  sampler.cost_since_ns = system_ns;
  sampler.cost_since_cpu_ns = cpu_ns;
}

// Returns when the next one is due, on CLOCK_MONOTONIC.
static uint64_t take_sample(uint64_t system_ns) {
  collector_lock();
  if (system_ns >= collector_warm_ns)
    collector_start();
  uint64_t wake_ns = billing_serve();
  trunk_serve(system_ns);
  CALL_FEATURES(sample, system_ns);
  limit_cost(system_ns);
  uint64_t due_ns = earlier(timeline_system_ns(wake_ns), collector_warm_ns);
  collector_unlock();
  return due_ns;
}

// Does whatever is due, and returns when something next is.
static uint64_t serve(uint64_t system_ns) {
  uint64_t due_ns = take_sample(system_ns);
  quick_clock_calibrate();
  EACH_FEATURE (each, serve)
    due_ns = earlier(due_ns, each->serve(system_ns));
  signals_serve();
  if (system_ns >= sampler.flush_ns) {
    sampler_run_apart(report_flush, APART_STANDARD);
    sampler.flush_ns = later_by(platform_clock_ns(CLOCK_MONOTONIC), settings.flush_ns);
  }
  return earlier(due_ns, sampler.flush_ns);
}

// libc takes a thread's static thread-local storage out of the stack that is asked for.
static bool make_thread(pthread_t *thread, void *(*body)(void *), size_t stack_bytes) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (!stack_bytes)
    pthread_attr_getstacksize(&attributes, &stack_bytes); // the default
  pthread_attr_setstacksize(&attributes, stack_bytes + platform_thread_local_bytes());
  sigset_t all, mask;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &mask);
  bool is_made = pthread_create(thread, &attributes, body, NULL) == 0;
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  return is_made; // such attributes own no memory, and destroying them may call free
}

bool sampler_make_thread(pthread_t *thread, void *(*body)(void *)) {
  return make_thread(thread, body, STACK_BYTES);
}

// When this returns, libc finds that it was the last thread, and calls exit on it.
static void *run_exit_handlers(void *unused) {
  this_thread.is_excluded = true;
  if (!pthread_equal(sampler.thread, pthread_self()))
    pthread_join(sampler.thread, NULL);
  STORE(sampler.is_started, false);
  STORE(sampler.id, 0);
  pthread_sigmask(SIG_SETMASK, &sampler.program_mask, NULL);
  return unused;
}

// The program's exit handlers expect a stack of the usual size, so they get a thread of their own.
static void end_process(void) {
  pthread_t heir;
  if (last_thread_bypassed_libc()) {
    lifecycle_conclude();
    last_thread_end_like_main();
  }
  if (make_thread(&heir, run_exit_handlers, 0))
    pthread_detach(heir);
  else
    run_exit_handlers(NULL);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
extern void __sanitizer_set_report_path(const char *path) __attribute__((weak));

// libc's way out of a thread calls free, and at exit the program may have locked its allocator or
// shut it down. But a sanitizer must see the thread end.
static void leave_at_exit(void) {
  sampler.last_work();
  if (!__sanitizer_set_report_path)
    syscall(SYS_exit, 0);
}

static void *run(void *unused) {
  this_thread.is_excluded = true;
  RELEASE(sampler.id, (pid_t)syscall(SYS_gettid));
  platform_become_sampler();
  saving_note_sampler();
  if (CPU_COUNT(&sampler.cpus))
    sched_setaffinity(0, sizeof sampler.cpus, &sampler.cpus);
  int cpu = platform_cpu();
  for (uint64_t due_ns = platform_clock_ns(CLOCK_MONOTONIC);;) {
    uint32_t seen = ACQUIRE(sampler_wakes);
    uint64_t system_ns = platform_clock_ns(CLOCK_MONOTONIC);
    real_time_note_wake(cpu, due_ns, system_ns);
    if (ACQUIRE(sampler.is_leaving))
      break;
    uint64_t check_ns;
    if (last_thread_is_sampler(system_ns, &check_ns)) {
      tour_go_home();
      apart_await_background();
      end_process();
      return unused;
    }
    due_ns = earlier(serve(system_ns), check_ns);
    tour_travel();
    cpu = platform_cpu();
    platform_sleep(&sampler_wakes, seen, due_ns);
  }
  tour_go_home();
  apart_await_background();
  sched_getaffinity(0, sizeof sampler.cpus, &sampler.cpus);
  if (LOAD(sampler.last_work))
    leave_at_exit();
  return unused;
}

void sampler_initialize(void) {
  sampler =
      (struct sampler){.control = PTHREAD_MUTEX_INITIALIZER,
                       .flush_ns = later_by(platform_clock_ns(CLOCK_MONOTONIC), settings.flush_ns)};
  apart_note_fork();
  last_thread_start();
  real_time_start();
  platform_may_reschedule();
}

void sampler_start(void) {
  sampler.is_leaving = false;
  sampler.cost_since_ns = 0;
  schedule_begin();
  pthread_sigmask(SIG_SETMASK, NULL, &sampler.program_mask);
  sampler.is_started = sampler_make_thread(&sampler.thread, run);
  if (!sampler.is_started) {
    STORE(timeline.interval_ns, 0);
    warning_raise(WARNING_NO_SAMPLER, NULL);
  }
}

pid_t sampler_id(void) {
  while (LOAD(sampler.is_started) && !ACQUIRE(sampler.id))
    platform_pause();
  return ACQUIRE(sampler.id);
}

static bool can_be_ended(void) {
  return LOAD(sampler.is_started) && !pthread_equal(sampler.thread, pthread_self());
}

// It waits for as long as the sampler gets anywhere, which its CPU clock shows.
static bool end_thread(void) {
  clockid_t progress = CLOCK_MONOTONIC; // it has ended already, if it has no clock
  pthread_getcpuclockid(sampler.thread, &progress);
  RELEASE(sampler.is_leaving, true);
  tour_recall();
  sampler_wake();
  for (uint64_t seen_ns = NEVER_NS, cpu_ns = 0; cpu_ns != seen_ns;) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    if (pthread_timedjoin_np(sampler.thread, NULL, &deadline) != ETIMEDOUT) {
      STORE(sampler.is_started, false);
      return true;
    }
    seen_ns = cpu_ns;
    cpu_ns = platform_clock_ns(progress);
  }
  return false;
}

// A join returns while the kernel is still taking the thread apart. Under a debugger the thread
// stays until that has seen it end, so the wait is bounded.
static void await_removal(pid_t thread) {
  uint64_t end_ns = platform_clock_ns(CLOCK_MONOTONIC) + (PATIENCE_SECONDS * NS_PER_SECOND);
  while (thread && syscall(SYS_tgkill, getpid(), thread, 0) == 0 &&
         platform_clock_ns(CLOCK_MONOTONIC) < end_ns)
    platform_pause();
  sigset_t pending;
  sigpending(&pending); // takes the lock under which the kernel finishes that
}

void sampler_step_aside(void) {
  pthread_mutex_lock(&sampler.control);
  if (sampler.asides++ == 0 && can_be_ended()) {
    sampler.is_due_back = end_thread();
    if (sampler.is_due_back) {
      await_removal(EXCHANGE(sampler.id, 0));
      await_removal(apart_last_thread());
      await_removal(apart_last_background_thread());
      live_withdraw();
    } else {
      RELEASE(sampler.is_leaving, false);
    }
  }
  pthread_mutex_unlock(&sampler.control);
}

// The count is 0 in a child that was forked meanwhile, which has started its own.
void sampler_come_back(void) {
  pthread_mutex_lock(&sampler.control);
  sampler.asides -= sampler.asides > 0;
  if (!sampler.asides && sampler.is_due_back) {
    sigset_t program_mask = sampler.program_mask;
    sampler.is_due_back = false;
    sampler_start();
    sampler.program_mask = program_mask;
  }
  pthread_mutex_unlock(&sampler.control);
}

void sampler_finish(void (*last)(void)) {
  pthread_mutex_lock(&sampler.control);
  sampler.is_due_back = false;
  bool has_sampler = can_be_ended();
  if (has_sampler) {
    STORE(sampler.last_work, last);
    end_thread();
  }
  pthread_mutex_unlock(&sampler.control);
  if (!has_sampler)
    last();
}
