// Whichever one system call a filter kills for or refuses, the program lives and its table prints.
// So the trial of a filter leaves out no call that the runtime makes afterwards.
// The compiler plays no part, so one is enough.
// UNSUPPORTED: gcc
// RUN: %cc -O2 %s -o %t && env PROF_OUTPUT=/dev/null %t 2> %t.err
// RUN: test "$(grep -cE '^pipeline before|^libprof: no samples' %t.err)" = $((2 * 469))
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "truth.h"

enum { CALLS = 470 }; // all are tried but exit_group

PROF_PIPELINE static void before(void) {
  SPIN(1000);
}

static void live_without(unsigned call, unsigned action) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, action), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  before();
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, rules}) != 0)
    exit(1);
  exit(0);
}

int main(void) {
  int deaths = 0;
  for (unsigned i = 0; i < 2 * CALLS; i++) {
    unsigned call = i % CALLS;
    int status = -1;
    if (call == SYS_exit_group)
      continue;
    if (fork() == 0)
      live_without(call, i < CALLS ? SECCOMP_RET_KILL_PROCESS : SECCOMP_RET_ERRNO | EPERM);
    wait(&status);
    if (status != 0)
      deaths += dprintf(STDOUT_FILENO, "without call %u, status %#x\n", call, status) > 0;
  }
  return deaths > 0;
}
