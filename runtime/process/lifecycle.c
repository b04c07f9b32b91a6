#include "process/lifecycle.h"

#include <errno.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "abi/host_calls.h"
#include "base/host_state.h"
#include "base/output.h"
#include "base/warning.h"
#include "billing/billing.h"
#include "billing/collector.h"
#include "core/feature.h"
#include "core/frame.h"
#include "process/disguise.h"
#include "process/environment.h"
#include "process/last_thread.h"
#include "process/report.h"
#include "process/sampler.h"
#include "process/saving.h"
#include "process/signals.h"
#include "process/snapshot.h"

enum { UNDECIDED, PROFILING, OFF };
enum { PATIENCE_NS = 1000 * 1000 * 1000, POLL_NS = 200 * 1000 };

static uint32_t state;
static pid_t own_pid;
static bool is_locked_for_fork;
static uint32_t generation; // how many forks led to this process; a PID namespace may repeat its id

// A child that libc's fork did not make runs no handler of ours. If it has a copy of the memory, as
// after clone, the kernel has cleared this; if it shares its parent's, as after vfork, not.
static bool *is_own_memory;

static void claim_process(void) {
  own_pid = getpid();
  if (!is_own_memory && (is_own_memory = platform_map(1)))
    madvise(is_own_memory, 1, MADV_WIPEONFORK);
  if (is_own_memory)
    *is_own_memory = true;
}

// Making a thread calls the program's allocator, which may stay locked in the child of a fork until
// its own fork handler has run. Those run in the order of their registration, so the child's
// sampler starts after the call to fork where profiled code made it, and otherwise in the last
// handler of ours, which follows all that profiled code has registered.
enum { MOST_LATE_HANDLERS = 16 };
static uint32_t late_handlers, handlers_to_come;

static void on_thread_exit(void) {
  frame_end_all();
  if (syscall(SYS_gettid) == own_pid) {
    last_thread_note_main_exit();
    sampler_wake();
  }
}

static void before_fork(void) {
  is_locked_for_fork = collector_lock();
}

static void after_fork_in_parent(void) {
  if (is_locked_for_fork)
    collector_unlock();
}

static void start_childs_sampler(void) {
  if (ACQUIRE(state) == OFF)
    return;
  struct host_state host_state;
  host_state_save(&host_state);
  sampler_start();
  host_state_restore(&host_state);
}

static void after_other_handlers(void) {
  if (handlers_to_come-- == 0 && !this_thread.is_forking)
    start_childs_sampler();
}

// The child has a profile of its own, with none of the parent's time. An invocation that it was
// forked in is the parent's run, so the child's part of it shows in the child's process table.
static void after_fork_in_child(void) {
  platform_mend_heap();
  collector_forget_lock();
  if (ACQUIRE(state) == OFF)
    return;
  struct host_state host_state;
  host_state_save(&host_state);
  generation++;
  claim_process();
  thread_forget_others();
  CALL_FEATURES(fork);
  thread_register();
  output_note_fork();
  snapshot_note_start();
  warning_forget_all();
  billing_reset();
  sampler_initialize();
  if (!timeline.interval_ns) // the parent had no sampler, as after it made a PID namespace
    STORE(timeline.interval_ns, (uint64_t)(1e9 / collector_rate_hz));
  host_state_restore(&host_state);
  handlers_to_come = late_handlers;
  after_other_handlers();
}

// It serves daemon and forkpty too, whatever their arguments.
static pid_t fork_and_sample(long a, long b, long c, long d) {
  __typeof__(fork_and_sample) *real = (__typeof__(real))divert_take().function;
  uint32_t parent = generation;
  this_thread.is_forking = true;
  pid_t result = real(a, b, c, d);
  this_thread.is_forking = false;
  if (generation != parent)
    start_childs_sampler();
  return result;
}

static int add_fork_handlers(void (*before)(void), void (*parent)(void), void (*child)(void)) {
  __typeof__(pthread_atfork) *real = (__typeof__(real))divert_take().function;
  int error = real(before, parent, child);
  if (!error && child && LOAD(late_handlers) < MOST_LATE_HANDLERS &&
      pthread_atfork(NULL, NULL, after_other_handlers) == 0)
    FETCH_ADD(late_handlers, 1);
  return error;
}

#define FORK_CALL(name) {#name, (void *)fork_and_sample, NULL},

const struct stand_in lifecycle_stand_ins[] = {{"pthread_atfork", (void *)add_fork_handlers, NULL},
                                               PROF_FORK_CALLS(FORK_CALL){0}};

// The libc of each dlmopen namespace numbers its thread-specific keys from 0, in the same slots of
// a thread. The runtime's key is kept out of their way, but under 32, from where libc allocates.
static bool initialize_threads(void) {
  enum { KEYS_LEFT_FREE = 30 };
  pthread_key_t keys[KEYS_LEFT_FREE];
  int count = 0;
  while ((!count || keys[count - 1] + 1 < KEYS_LEFT_FREE) &&
         pthread_key_create(&keys[count], NULL) == 0)
    count++;
  if (count && keys[count - 1] >= KEYS_LEFT_FREE)
    pthread_key_delete(keys[--count]);
  bool is_done = thread_initialize(on_thread_exit);
  while (count)
    pthread_key_delete(keys[--count]);
  return is_done;
}

static bool start(void) {
  if (getauxval(AT_SECURE))
    return false;
  output_initialize();
  settings_read();
  if (settings.rate_hz == 0)
    return false;
  if (!initialize_threads() ||
      pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) != 0) {
    output_warn("cannot follow this program's threads, so this run is not profiled.");
    return false;
  }
  claim_process();
  output_claim_paths();
  disguise_start();
  snapshot_note_start();
  timeline.seed = platform_clock_ns(CLOCK_MONOTONIC);
  collector_set_rate(settings.rate_hz);
  thread_register();
  CALL_FEATURES(start);
  saving_start();
  sampler_initialize();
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
    struct host_state host_state;
    host_state_save(&host_state);
    bool is_profiling = start();
    host_state_restore(&host_state);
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

bool lifecycle_is_profiling(void) {
  return ACQUIRE(state) == PROFILING && getpid() == own_pid;
}

void lifecycle_conclude(void) {
  struct host_state host_state;
  host_state_save(&host_state);
  collector_lock();
  collector_stop();
  collector_unlock();
  host_state_restore(&host_state);
  saving_finish(!report_everywhere());
}

// Strict mode forbids even the cycle counter, so each thread that is confined stops using its
// record. A child that shares its parent's memory must leave the parent's runtime alone.
void lifecycle_shut_out(void) {
  bool is_profiling = lifecycle_is_profiling();
  bool is_bare_copy = is_own_memory && !*is_own_memory;
  if (!is_profiling && !is_bare_copy && !platform_is_shut_out())
    return;
  if (is_profiling) {
    struct host_state host_state;
    host_state_save(&host_state);
    sampler_finish(lifecycle_conclude);
    output_warn("the profile ends here, as the program's seccomp filter forbids what sampling "
                "needs. Turn its sandbox off to profile the rest.");
    if (this_thread.record)
      CALL_FEATURES(thread_end, this_thread.record);
    host_state_restore(&host_state);
  }
  this_thread.is_excluded = true;
  this_thread.record = NULL;
  STORE(platform_shut_out, true);
  RELEASE(state, OFF);
}

// It runs after the program's exit handlers and destructors.
__attribute__((destructor(101))) static void finish(void) {
  if (!lifecycle_is_profiling())
    return;
  frame_end_all();
  CALL_FEATURES(exit);
  if (!collector_lock())
    return;
  collector_unlock();
  report_flush_program_output();
  int cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  sampler_finish(lifecycle_conclude);
  pthread_setcancelstate(cancel_state, NULL);
}
