// As a container's first process, the program has small ids. It still sees the descriptor whose
// number is the sampler's id, and a child that is process 1 again gets a sampler.
// REQUIRES: root, namespaces
// RUN: %cc -O2 -D_GNU_SOURCE %s -o %t
// RUN: env PROF_LIVE=off PROF_REPORT=off unshare --pid --fork --mount-proc %t
#include <dirent.h>
#include <glob.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DESCRIPTORS = 10 };

static int count_below(const char *path, long limit) {
  int count = 0;
  DIR *folder = opendir(path);
  for (const struct dirent *each; folder && (each = readdir(folder));)
    count += each->d_name[0] != '.' && strtol(each->d_name, NULL, 10) < limit;
  if (folder)
    closedir(folder);
  return count;
}

int main(void) {
  for (int i = STDERR_FILENO + 1; i < DESCRIPTORS; i++)
    dup2(STDERR_FILENO, i);
  if (count_below("/proc/self/fd", DESCRIPTORS) != DESCRIPTORS)
    return 1;
  if (count_below("/proc/self/task", DESCRIPTORS) != 1 || unshare(CLONE_NEWPID) != 0)
    return 2;
  int status = -1;
  glob_t tasks; // glob reads the folder inside libc, so it sees the sampler
  if (fork() == 0)
    _exit(glob("/proc/self/task/*", 0, NULL, &tasks) != 0 || tasks.gl_pathc != 2);
  wait(&status);
  return status == 0 ? 0 : 3;
}
