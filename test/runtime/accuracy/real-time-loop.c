// A SCHED_FIFO loop has rows where the sampler can have another processor, even if it starts out on
// the loop's, or the whole program is bound to that. Where the kernel refuses it another, the
// warning names the cause.
// REQUIRES: real-time, has-strace
// RUN: %cc -O2 -D_GNU_SOURCE %s -o %t && %profile taskset -c 0 %t briefly
// RUN: %retry jq -e '.configuration.cpus == 1 and any(.pipelines[0].rows[]; .name == "control")' %t.json
// RUN: %profile taskset -c 0 strace -fqqo /dev/null -e inject=sched_setaffinity:error=EINVAL \
// RUN:   -e trace=sched_setaffinity %t briefly
// RUN: jq -e '[.warnings[].code] | index("real_time") and (index("late_ticks") | not)' %t.json
// RUN: %shares '(process)' free %t
#include <glob.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "truth.h"

PROF_KEEP static void control(void) {
  SPIN(3 * MS);
}

PROF_KEEP static void record(void) {
  SPIN(MS);
}

// The sampler is brought to this processor, and is then free to leave.
static int take_samplers_processor(void) {
  cpu_set_t all, one;
  glob_t tasks;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_getaffinity(0, sizeof all, &all);
  glob("/proc/self/task/*", 0, NULL, &tasks);
  for (size_t i = 0; i < tasks.gl_pathc; i++) {
    pid_t thread = (pid_t)strtol(strrchr(tasks.gl_pathv[i], '/') + 1, NULL, 10);
    sched_setaffinity(thread, sizeof one, &one);
    usleep(2000);
    if (thread != getpid())
      sched_setaffinity(thread, sizeof all, &all);
  }
  return sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){10});
}

int main(int count, char **arguments) {
  (void)arguments;
  if (take_samplers_processor() != 0)
    return 1;
  for (int cycle = 0; cycle < (count > 1 ? 30 : 130); cycle++) {
    TIMED(0, "control", control());
    TIMED(1, "record", record());
    TIMED(2, "usleep", usleep(4000));
  }
  truth_print();
}
