// Runs reach the file while the program goes on, even at the lowest rates and when it has closed
// every descriptor. A crash loses only the run that it came in, and the process keeps its events
// and parameters, but teaches no model a time that was cut short. A caught signal ends the log.
// RUN: %cc -O2 %s -o %t && rm -f %t.log && not --crash %trace PROF_RATE=0.01 %t 9
// RUN: %events %t.log 2> %t.err | %match %s --implicit-check-not='{{.*n=4.*}}'
// RUN: FileCheck %s --check-prefix=CUT < %t.err
// CHECK: [<<] step | n=1
// CHECK: [<<] step | n=2
// CHECK: [<<] step | n=3 last=sentinel
// CHECK: [>>] (process) | size=7
// CHECK: [::] prepare @{{.*}}
// CHECK: [<<] (process) | size=7
// CUT: warning: {{.*}}.log: the log is cut short
// RUN: %prof learn %t.log 2>&1 | grep 'left out 1 run whose events were not all recorded'
// RUN: rm %t.log && not --crash %trace PROF_SIGNALS=TERM %t 15
// RUN: %events %t.log 2>&1 | %match %s --implicit-check-not='{{.*warning.*}}'
#define _GNU_SOURCE
#include <fcntl.h>
#include <prof.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The text is defined before its run is written, in which the number 3 is these two bytes.
static int has_last_run(void) {
  char bytes[4096];
  const char *log = getenv("PROF_TRACE");
  int descriptor = log ? open(log, O_RDONLY) : -1;
  ssize_t size = descriptor < 0 ? 0 : read(descriptor, bytes, sizeof bytes);
  close(descriptor);
  const char *text = memmem(bytes, (size_t)size, "sentinel", 8);
  return text && memmem(text, (size_t)(bytes + size - text), "\xc0\x10", 2);
}

PROF_PIPELINE static void step(int n, int signal) {
  prof_param("n", n);
  PROF_REGION("work");
  if (n == 3)
    prof_param_text("last", "sentinel");
  for (int tries = 0; n == 4 && !has_last_run() && tries < 2000; tries++)
    usleep(10000);
  if (n == 4)
    raise(signal);
}

int main(int argc, char **argv) {
  prof_param("size", 7);
  prof_region_begin("prepare");
  prof_region_end("prepare");
  for (int n = 1; n <= 4; n++) {
    for (int descriptor = 3; descriptor < 64; descriptor++)
      close(descriptor);
    step(n, (int)strtol(argv[argc - 1], NULL, 10));
  }
}
