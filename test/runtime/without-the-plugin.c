// Marked code builds and runs unchanged with no plugin, or with profiling off, and says nothing.
// RUN: %plain_cc -O2 -std=c99 -Wall -Wextra -Wpedantic -Werror %s -o %t && %t 2>&1 | count 0
// RUN: %plain_cxx -x c++ -Wall -Wextra -Wpedantic -Werror %s -o %t && %t 2>&1 | count 0
// RUN: %cc -O2 %s -o %t && env PROF_RATE=0 %t 2>&1 | count 0
#include <sys/stat.h>

#include "prof.h"

PROF_PIPELINE static int frame(void) {
  PROF_REGION("outer");
  PROF_REGION("inner");
  prof_task task = prof_pipeline_open("request");
  prof_task_enter(prof_task_capture());
  prof_task_leave();
  prof_pipeline_close(task);
  return prof_json() == NULL && prof_report(stderr) == -1;
}

int main(void) {
  struct stat threads; // its link count is two more than the number of threads
  return !frame() || stat("/proc/self/task", &threads) != 0 || threads.st_nlink != 3;
}
