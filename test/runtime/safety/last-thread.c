// The process ends as the plain one does when its main thread leaves by the exit system call, or
// by pthread_exit with a task left that libc did not make. Exit handlers have the usual stack.
// RUN: %unchanged %plain_cc -O2 -D_GNU_SOURCE -DRAW_EXIT %s && grep 'exit status 7' %t.out
// RUN: %rows %t.json | grep 'pipeline work runs=1'
// RUN: %unchanged %plain_cc -O2 -D_GNU_SOURCE %s && grep -x 'handled' %t.out
// RUN: %rows %t.json | grep 'pipeline work runs=1'
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "truth.h"

PROF_PIPELINE static void work(void) {
  SPIN(MS);
}

static void at_exit(void) {
  volatile char large[2 << 20];
  for (size_t i = sizeof large; i > 0; i -= 4096)
    large[i - 1] = 1;
  puts("handled");
}

int main(void) {
  atexit(at_exit);
  work();
#ifdef RAW_EXIT
  syscall(SYS_exit, 7);
#endif
  static _Alignas(16) char stack[1 << 16];
  clone((int (*)(void *))(void *)pause, stack + sizeof stack,
        CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM, NULL);
  pthread_exit(NULL);
}
