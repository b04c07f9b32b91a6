#include "process/lifecycle.h"

#include <errno.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/guest.h"
#include "base/warning.h"
#include "billing/billing.h"
#include "billing/collector.h"
#include "core/frame.h"
#include "features/devices/kernel.h"
#include "features/lines/lines.h"
#include "features/metrics/metric.h"
#include "features/metrics/metric_list.h"
#include "features/trace/trace_writer.h"
#include "process/output.h"
#include "process/report.h"
#include "process/sampler.h"
#include "process/settings.h"
#include "process/signals.h"
#include "process/snapshot.h"

enum { UNDECIDED, PROFILING, OFF };
enum { PATIENCE_NS = 1000 * 1000 * 1000, POLL_NS = 200 * 1000 };

static uint32_t state;
static pid_t own_pid;
static bool is_locked_for_fork;

static void on_thread_exit(void) {
  frame_end_all();
  metric_hand_in(false);
  if (syscall(SYS_gettid) == own_pid)
    sampler_note_main(MAIN_EXITED);
}

static void before_fork(void) {
  is_locked_for_fork = collector_lock();
}

static void after_fork_in_parent(void) {
  if (is_locked_for_fork)
    collector_unlock();
}

// The child has a profile of its own, with none of the parent's time. An invocation that it was
// forked in is the parent's run, so the child's part of it shows in the child's process table.
static void after_fork_in_child(void) {
  struct guest guest;
  guest_enter(&guest);
  own_pid = getpid();
  platform_mend_heap();
  collector_forget_lock();
  thread_forget_others();
  lines_note_fork();
  thread_register();
  output_note_fork();
  snapshot_note_start();
  warning_forget_all();
  kernel_forget_all();
  billing_reset();
  trace_note_fork();
  sampler_note_main(MAIN_WATCHED);
  if (!this_thread.is_forking)
    sampler_start();
  guest_leave(&guest);
}

// Starting a thread allocates, and the program's allocator may stay locked until its own fork
// handler has run, which is after ours. So where it can, the child's sampler starts after them all.
static pid_t fork_and_sample(void) {
  __typeof__(fork) *real = (__typeof__(real))divert_take().function;
  this_thread.is_forking = true;
  pid_t child = real();
  this_thread.is_forking = false;
  if (child == 0) {
    struct guest guest;
    guest_enter(&guest);
    sampler_start();
    guest_leave(&guest);
  }
  return child;
}

const struct stand_in lifecycle_stand_ins[] = {{"fork", (void *)fork_and_sample, NULL}, {0}};

static bool start(void) {
  if (getauxval(AT_SECURE))
    return false;
  output_initialize();
  settings_read();
  if (settings.rate_hz == 0)
    return false;
  if (!thread_initialize(on_thread_exit) ||
      pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) != 0) {
    output_warn("cannot follow this program's threads, so this run is not profiled.");
    return false;
  }
  own_pid = getpid();
  snapshot_note_start();
  trace_start();
  timeline.seed = platform_clock_ns(CLOCK_MONOTONIC);
  collector_set_rate(settings.rate_hz);
  if (settings.has_lines)
    lines_initialize(settings.rate_hz);
  thread_register();
  metric_list_start();
  sampler_note_main(syscall(SYS_gettid) == own_pid ? MAIN_WATCHED : MAIN_UNSEEN);
  collector_lock();
  sampler_start();
  if (settings.start_ns == 0)
    collector_start();
  else if (settings.start_ns != NEVER_NS)
    collector_warm_ns = platform_clock_ns(CLOCK_MONOTONIC) + settings.start_ns;
  collector_unlock();
  signals_install();
  return true;
}

// The caller may hold a lock that the start needs, such as its allocator's. So all waiting ends at
// one deadline, which the first to wait sets.
static void await_start(void) {
  static uint64_t deadline_ns;
  uint64_t now_ns = platform_clock_ns(CLOCK_MONOTONIC);
  uint64_t none = 0;
  COMPARE_SWAP(deadline_ns, none, now_ns + PATIENCE_NS);
  int saved = errno;
  while (ACQUIRE(state) == UNDECIDED && now_ns < LOAD(deadline_ns)) {
    platform_sleep(&state, UNDECIDED, now_ns + POLL_NS);
    now_ns = platform_clock_ns(CLOCK_MONOTONIC);
  }
  errno = saved;
}

static __attribute__((noinline)) void start_once(void) {
  static long starter;
  long self = syscall(SYS_gettid);
  long seen = 0;
  if (COMPARE_SWAP(starter, seen, self)) {
    struct guest guest;
    guest_enter(&guest);
    bool is_profiling = start();
    guest_leave(&guest);
    RELEASE(state, is_profiling ? PROFILING : OFF);
  } else if (seen != self) {
    await_start();
  }
}

bool lifecycle_start(void) {
  if (ACQUIRE(state) == UNDECIDED)
    start_once();
  return ACQUIRE(state) == PROFILING;
}

static void stop_and_report(void) {
  struct guest guest;
  guest_enter(&guest);
  collector_lock();
  collector_stop();
  collector_unlock();
  guest_leave(&guest);
  report_everywhere();
}

// It runs after the program's exit handlers and destructors. The pid differs in a child of vfork
// or of a bare clone, whose figures are its parent's.
__attribute__((destructor(101))) static void finish(void) {
  if (ACQUIRE(state) != PROFILING || getpid() != own_pid)
    return;
  frame_end_all();
  metric_hand_in(true);
  if (!collector_lock())
    return;
  collector_unlock();
  report_flush_program_output();
  int cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  sampler_finish(stop_and_report);
  pthread_setcancelstate(cancel_state, NULL);
}
