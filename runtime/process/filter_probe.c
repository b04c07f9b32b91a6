#include "process/filter_probe.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/atomic.h"
#include "base/platform.h"
#include "base/settings.h"
#include "features/metrics/metric.h"
#include "process/sampler.h"
#include "sampler/apart.h"

// A filter may hand calls to a supervisor, which the child does not have.
enum { PATIENCE_SECONDS = 2 };

// The runtime's system calls, besides those that make its threads. Each has the runtime's own
// flags, and a descriptor, path or address that makes it do nothing. No table can be printed
// without the first few, so a filter that only refuses one of those is as bad as one that kills.
enum { VITAL_CALLS = 7 };
static const long calls[][5] = {
    {SYS_write, -1},
    {SYS_fcntl, -1, F_DUPFD_CLOEXEC},
    {SYS_newfstatat, AT_FDCWD},
    {SYS_mmap, 0, 0, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE},
    {SYS_getpid},
    {SYS_futex, 0, FUTEX_WAKE_PRIVATE},
    {SYS_futex, 0, FUTEX_WAIT_BITSET_PRIVATE},
    {SYS_openat, AT_FDCWD, 0, O_RDONLY | O_CLOEXEC},
    {SYS_openat, AT_FDCWD, 0, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666},
    {SYS_openat, AT_FDCWD, 0, O_RDWR | O_APPEND | O_CREAT | O_TRUNC | O_CLOEXEC, 0666},
    {SYS_read, -1},
    {SYS_pread64, -1},
    {SYS_writev, STDERR_FILENO},
    {SYS_close, -1},
    {SYS_lseek, -1},
    {SYS_getdents64, -1},
    {SYS_ioctl, -1, TCGETS},
    {SYS_faccessat, AT_FDCWD},
    {SYS_readlinkat, AT_FDCWD},
    {SYS_mkdirat, AT_FDCWD},
    {SYS_fchmodat, AT_FDCWD},
    {SYS_fstatfs, -1},
    {SYS_prctl, PR_GET_SECCOMP},
    {SYS_prctl, PR_GET_NO_NEW_PRIVS},
    {SYS_renameat, AT_FDCWD, 0, AT_FDCWD},
    {SYS_unlinkat, AT_FDCWD},
    {SYS_mprotect},
    {SYS_munmap},
    {SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID},
    {SYS_gettid},
    {SYS_geteuid},
    {SYS_getcpu},
    {SYS_getrusage},
    {SYS_uname},
    {SYS_tgkill},
    {SYS_get_robust_list},
    {SYS_rt_sigprocmask},
    {SYS_rt_sigpending},
    {SYS_rt_sigtimedwait},
    {SYS_sched_getaffinity},
    {SYS_sched_getscheduler},
    {SYS_sched_yield},
};

// And those of PROF_LINES and metrics.
static const long optional_calls[] = {SYS_perf_event_open, SYS_process_vm_readv, SYS_timer_create,
                                      SYS_timer_settime, SYS_timer_delete};

enum verdict { FATAL, HARMLESS_BUT_LAST, HARMLESS };
static enum verdict last_verdict = HARMLESS;
static int steps_done;

static void take_step(void) {
  FETCH_ADD(steps_done, 1);
}

// Returns the kernel's result.
static long make_call(const long *call) {
  return platform_system_call(call[0], call[1], call[2], call[3], call[4], -1, 0);
}

static long unfiltered_results[VITAL_CALLS];

static bool refuses_vital_call(void) {
  for (size_t i = 0; i < VITAL_CALLS; i++)
    if (make_call(calls[i]) != unfiltered_results[i])
      return true;
  return false;
}

static void make_calls(void) {
  for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
    make_call(calls[i]);
  for (size_t i = 0; i < sizeof optional_calls / sizeof *optional_calls; i++)
    if (settings.has_lines || METRIC_IS_ON())
      syscall(optional_calls[i], -1L, 0L, 0L, 0L, 0L, 0L);
}

// A filter may kill just the thread, so each counts itself out.
static void *play_sampler(void *unused) {
  platform_become_sampler();
  sched_setaffinity(0, 0, NULL);
  errno = 0;
  if (!sampler_run_apart(take_step, APART_STANDARD) && errno != 0) // refused
    take_step();
  take_step();
  return unused;
}

static bool survives(void) {
  pthread_t thread;
  make_calls();
  steps_done = 0;
  if (!sampler_make_thread(&thread, play_sampler))
    return true; // refused, so there will be a warning and no sampler
  pthread_join(thread, NULL);
  return LOAD(steps_done) == 2;
}

// Another filter may follow, and then needs a trial under this one.
static bool can_try_again(void) {
  prctl(PR_SET_DUMPABLE, 0);
  long child = syscall(SYS_clone, 0, 0, 0, 0, 0);
  if (child == 0)
    syscall(SYS_exit_group, 0);
  if (child > 0)
    syscall(SYS_wait4, child, NULL, __WCLONE, NULL);
  return child > 0;
}

static void await_child(pid_t child) {
  uint64_t end_ns = platform_clock_ns(CLOCK_MONOTONIC) + (PATIENCE_SECONDS * NS_PER_SECOND);
  while (syscall(SYS_wait4, child, NULL, __WCLONE | WNOHANG, NULL) == 0) {
    if (platform_clock_ns(CLOCK_MONOTONIC) > end_ns)
      kill(child, SIGKILL);
    platform_pause();
  }
}

// The child runs no fork handler and no signal handler, leaves no core, and sends no signal. It
// answers through shared memory, as it may not be allowed to exit.
bool filter_probe_is_fatal(bool (*install)(const void *), const void *argument) {
  if (LOAD(last_verdict) != HARMLESS)
    return true;
  int saved = errno;
  sigset_t all, mask;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &mask);
  long page = syscall(SYS_mmap, NULL, sizeof(enum verdict), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  enum verdict *verdict = (enum verdict *)page; // NOLINT(performance-no-int-to-ptr)
  long child = page == -1 ? -1 : syscall(SYS_clone, 0, 0, 0, 0, 0);
  if (child == 0) {
    prctl(PR_SET_DUMPABLE, 0);
    for (size_t i = 0; i < VITAL_CALLS; i++)
      unfiltered_results[i] = make_call(calls[i]);
    if (!install(argument)) {
      STORE(*verdict, HARMLESS);
    } else if (!refuses_vital_call() && survives()) {
      STORE(*verdict, HARMLESS_BUT_LAST);
      STORE(*verdict, can_try_again() ? HARMLESS : HARMLESS_BUT_LAST);
    }
    syscall(SYS_exit_group, 0);
    __builtin_trap();
  }
  if (child > 0)
    await_child((pid_t)child);
  STORE(last_verdict, child < 0 ? FATAL : LOAD(*verdict));
  if (page != -1)
    platform_unmap(verdict, sizeof *verdict);
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  errno = saved;
  return LOAD(last_verdict) == FATAL;
}
