#include "support/process.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

// kill() succeeds on a zombie, so the state in /proc decides. A main thread that left by
// pthread_exit is a zombie too while the others run on, so the zombie must be the only thread.
bool process_has_ended(pid_t pid) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/status", pid);
  FILE *file = fopen(path, "r");
  if (!file)
    return kill(pid, 0) != 0 && errno == ESRCH;
  bool is_zombie = false;
  bool is_alone = false;
  for (char line[256]; fgets(line, sizeof line, file);) {
    is_zombie |= strncmp(line, "State:\tZ", strlen("State:\tZ")) == 0;
    is_alone |= strcmp(line, "Threads:\t1\n") == 0;
  }
  fclose(file);
  return is_zombie && is_alone;
}
