#include "features/lines/perf_probe.h"

#include <linux/seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// The child runs no fork handler and no signal handler, and leaves no core. It sends no signal when
// it ends, which also hides it from the program's own waits.
bool perf_probe_is_fatal(void) {
  if (prctl(PR_GET_SECCOMP) != SECCOMP_MODE_FILTER)
    return false;
  sigset_t all;
  sigset_t old;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &old);
  long child = syscall(SYS_clone, 0, 0, 0, 0, 0);
  if (child == 0) {
    prctl(PR_SET_DUMPABLE, 0);
    syscall(SYS_perf_event_open, NULL, 0, -1, -1, 0);
    syscall(SYS_exit, 0);
  }
  int status = -1;
  if (child > 0)
    syscall(SYS_wait4, child, &status, __WCLONE, NULL);
  pthread_sigmask(SIG_SETMASK, &old, NULL);
  return status != 0;
}
