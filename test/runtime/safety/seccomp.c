// The program installs a seccomp filter. Under one that the runtime can live with, profiling goes
// on, and the sampler has the filter too. Before any other, the runtime reports and falls silent.
// RUN: %cc -O2 -D_GNU_SOURCE %s -lseccomp -o %t
// RUN: %profile %t mild 2>&1 | count 1 && %rows %t.json | FileCheck --check-prefixes=CHECK,MILD %s
// RUN: for mode in library harsh strict; do \
// RUN:   rm %t.json && %profile %t $mode > %t.out 2>&1 || exit; \
// RUN:   FileCheck --check-prefix=ENDED %s < %t.out || exit; \
// RUN:   %rows %t.json | FileCheck --implicit-check-not=confined %s || exit; \
// RUN: done
// CHECK: pipeline before runs=1
// MILD:  pipeline confined runs=1
// ENDED:      libprof: the profile ends here, as the program's seccomp filter
// ENDED-NEXT: ok
//
// A systemd unit inherits a filter that kills for a change of scheduling.
// RUN: %profile INVOCATION_ID=1 %t unit && %rows %t.json | grep 'pipeline confined runs=1'
#include <glob.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "truth.h"

#define RULE(call, action)                                                                         \
  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1), BPF_STMT(BPF_RET | BPF_K, action)
#define LOAD_NUMBER BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0)
#define PROGRAM(rules)                                                                             \
  &(struct sock_fprog) {                                                                           \
    sizeof(rules) / sizeof *(rules), rules                                                         \
  }

static struct sock_filter mild[] = {LOAD_NUMBER, RULE(SYS_socket, SECCOMP_RET_KILL_PROCESS),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
static struct sock_filter harsh[] = {LOAD_NUMBER, RULE(SYS_write, SECCOMP_RET_ALLOW),
                                     RULE(SYS_exit_group, SECCOMP_RET_ALLOW),
                                     BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)};

static int forbid_renaming(void) {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  seccomp_rule_add(filter, SCMP_ACT_TRAP, SCMP_SYS(renameat), 0);
  return seccomp_load(filter);
}

static void start_as_unit(const char *program) {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  seccomp_rule_add(filter, SCMP_ACT_KILL_PROCESS, SCMP_SYS(sched_setattr), 0);
  seccomp_rule_add(filter, SCMP_ACT_KILL_PROCESS, SCMP_SYS(sched_setaffinity), 0);
  if (seccomp_load(filter) == 0)
    execl(program, program, "go on", NULL);
  exit(1);
}

static int count_filtered_threads(void) {
  glob_t files;
  char line[256];
  int count = 0;
  glob("/proc/self/task/*/status", 0, NULL, &files);
  for (size_t i = 0; i < files.gl_pathc; i++) {
    FILE *status = fopen(files.gl_pathv[i], "r");
    while (status && fgets(line, sizeof line, status))
      count += strcmp(line, "Seccomp:\t2\n") == 0;
    if (status)
      fclose(status);
  }
  return count;
}

PROF_PIPELINE static void before(void) {
  SPIN(5 * MS);
}

PROF_PIPELINE static int confined(void) {
  PROF_REGION("a new name");
  return write(STDOUT_FILENO, "ok\n", 3) != 3;
}

int main(int count, char **arguments) {
  char mode = arguments[count - 1][0];
  if (mode == 'u')
    start_as_unit(arguments[0]);
  before();
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  if ((mode == 'm' && (syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, PROGRAM(mild)) != 0 ||
                       count_filtered_threads() < 2)) ||
      (mode == 'l' && forbid_renaming() != 0) ||
      (mode == 'h' && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, PROGRAM(harsh)) != 0) ||
      (mode == 's' && prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT) != 0))
    return 1;
  int failed = confined();
  prof_start();
  return mode == 's' ? (int)syscall(SYS_exit, failed) : failed;
}
