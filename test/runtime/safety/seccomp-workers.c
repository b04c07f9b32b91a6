// Workers confine themselves: threads all at once, a thread after the runtime has fallen silent,
// and a child of a bare clone. All live, the threads keep their signal masks, and there is one report.
// RUN: %cc -O2 -D_GNU_SOURCE %s -o %t && %t > %t.out 2>&1
// RUN: FileCheck --implicit-check-not='pipeline work' --implicit-check-not=libprof: %s < %t.out
// CHECK:         ok
// CHECK-NEXT:    pipeline work
// CHECK:         libprof: the profile ends here
// CHECK-COUNT-5: {{^}}ok{{$}}
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "truth.h"

enum { WORKERS = 4 };

static volatile int sink;
static _Thread_local volatile sig_atomic_t is_signalled;

static void on_signal(int number) {
  is_signalled = number;
}

PROF_PIPELINE static void work(void) {
  sink = 1;
}

// Strict mode allows no way to raise a signal, but a write to a pipe with no reader does that.
static void *confine(void *barrier) {
  int ends[2];
  if (pipe(ends) != 0 || close(ends[0]) != 0)
    abort();
  if (barrier)
    pthread_barrier_wait(barrier);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT);
  work();
  int is_well = write(ends[1], "", 1) < 0 && is_signalled && write(STDOUT_FILENO, "ok\n", 3) == 3;
  syscall(SYS_exit, !is_well);
  return NULL;
}

int main(void) {
  signal(SIGPIPE, on_signal);
  work();
  SPIN(20 * MS);
  int status = -1;
  if (syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0)
    confine(NULL);
  wait(&status);

  pthread_t threads[WORKERS];
  pthread_barrier_t barrier;
  pthread_barrier_init(&barrier, NULL, WORKERS);
  for (int i = 0; i < WORKERS; i++)
    pthread_create(&threads[i], NULL, confine, &barrier);
  for (int i = 0; i < WORKERS; i++)
    pthread_join(threads[i], NULL);
  pthread_create(threads, NULL, confine, NULL);
  pthread_join(*threads, NULL);
  return status != 0;
}
