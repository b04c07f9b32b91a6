// While the profile is being flushed, the program's descriptors stay its own.
// RUN: %cc -O2 %s -o %t && rm -f %t.json
// RUN: %profile PROF_FLUSH=1ms %t && %rows %t.json
#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include "truth.h"

int main(void) {
  if (unshare(0) != 0) // a container may forbid it, and the runtime then shares descriptors
    return 0;
  close(4);
  for (long long end = now_ns() + (400 * MS); now_ns() < end;) {
    close(3);
    if (open("/dev/null", O_RDONLY) != 3 || fcntl(3, F_GETFD) < 0 || fcntl(4, F_GETFD) >= 0)
      return 1;
  }
}
