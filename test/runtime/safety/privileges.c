// The program drops privileges and changes namespaces as if it had one thread. After each step the
// sampler is back, with no more privilege than the program, and it is not among the threads listed.
// REQUIRES: root, namespaces
// RUN: %cc -O2 -D_GNU_SOURCE %s -lcap -o %t
// RUN: for mode in privileges namespaces; do \
// RUN:   env PROF_LIVE=off PROF_REPORT=off PROF_OUTPUT=stdout %t $mode > %t.json || exit; \
// RUN:   %rows %t.json | grep 'main/afterwards function' || exit; \
// RUN: done
#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "seen.h"
#include "truth.h"

enum { NOBODY = 65534, TEXT_BYTES = 1024 };

static void describe(const char *task, char *text) {
  char line[256];
  snprintf(line, sizeof line, "%s/status", task);
  FILE *status = fopen(line, "r");
  size_t length = 0;
  while (status && fgets(line, sizeof line, status))
    if (strstr(line, "Cap") == line || strstr(line, "NoNewPrivs") || strstr(line, "Uid:") ||
        strstr(line, "Gid:"))
      length += (size_t)snprintf(text + length, TEXT_BYTES - length, "%s", line);
  if (status)
    fclose(status);
  snprintf(line, sizeof line, "%s/ns/net", task);
  if (readlink(line, text + length, TEXT_BYTES - length - 1) < 0)
    text[length] = '?';
}

// glob reads the folder inside libc, so it sees the sampler.
static int is_sampler_alike(void) {
  glob_t tasks;
  char texts[2][TEXT_BYTES] = {"", ""};
  if (glob("/proc/self/task/*", 0, NULL, &tasks) != 0 || tasks.gl_pathc != 2)
    return 0;
  describe(tasks.gl_pathv[0], texts[0]);
  describe(tasks.gl_pathv[1], texts[1]);
  globfree(&tasks);
  return *texts[0] && strcmp(texts[0], texts[1]) == 0;
}

#define STEP(call)                                                                                 \
  if ((call) != 0 || !is_sampler_alike()) {                                                        \
    perror(#call);                                                                                 \
    _exit(1);                                                                                      \
  }

static int count_threads(void) {
  int threads = 0;
  DIR *tasks = opendir("/proc/self/task");
  for (const struct dirent *each; tasks && (each = readdir(tasks));)
    threads += each->d_name[0] != '.';
  if (tasks)
    closedir(tasks);
  return threads;
}

static void drop_privileges(void) {
  struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
  struct __user_cap_data_struct sets[2];
  STEP(prctl(PR_CAPBSET_DROP, CAP_NET_RAW));
  STEP(prctl(PR_SET_KEEPCAPS, 1));
  STEP(setuid(NOBODY));
  syscall(SYS_capget, &header, sets);
  sets[0].effective = sets[0].permitted;
  STEP(syscall(SYS_capset, &header, sets));
  STEP(setgid(NOBODY));
  STEP(cap_set_proc(cap_init()));
  STEP(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
}

static int unshare_in_child(void) {
  int status = -1;
  if (fork() == 0)
    _exit(unshare(CLONE_NEWUSER));
  wait(&status);
  return status;
}

static void change_namespaces(void) {
  int mounts = open("/proc/self/ns/mnt", O_RDONLY);
  for (int i = 0; i < 20; i++)
    STEP(setns(mounts, i % 2 ? CLONE_NEWNS : 0));
  STEP(unshare_in_child());
  STEP(syscall(SYS_unshare, CLONE_NEWNET));
  STEP(unshare(CLONE_NEWUSER));
  STEP(unshare(CLONE_NEWPID));
}

PROF_KEEP static void afterwards(void) {
  UNTIL_SEEN SPIN(MS);
}

int main(int count, char **arguments) {
  STEP(count_threads() - 1);
  if (strcmp(arguments[count - 1], "privileges") == 0)
    drop_privileges();
  else
    change_namespaces();
  afterwards();
}
