// No interrupted sleep, no stolen signal, and errno, the floating-point state and the locale are as
// they were. The JSON is valid under a locale with a decimal comma.
// RUN: mkdir -p %t.locales && localedef -i de_DE -f ISO-8859-1 %t.locales/de_DE
// RUN: export LOCPATH=%t.locales && %unchanged %plain_cc -O2 -D_GNU_SOURCE %s -lm
// RUN: FileCheck %s < %t.out
// RUN: jq -e '.pipelines[1].parameters[] | select(.name == "size") | .mean == 1.5' %t.json
// CHECK:      errno 0 at the start
// CHECK-NEXT: errno 77, slept 0, flags 0, 0,5
// CHECK-NEXT: received 1
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "truth.h"

PROF_PIPELINE static int step(double size) {
  PROF_REGION("region");
  prof_param("size", size);
  prof_param("inexact", size == 1 ? 0.1 : 1e30);
  return usleep(30000);
}

int main(void) {
  printf("errno %d at the start%s\n", errno, dlerror() ? ", and an error from dlopen" : "");
  sigset_t wanted;
  sigemptyset(&wanted);
  sigaddset(&wanted, SIGUSR1);
  sigprocmask(SIG_BLOCK, &wanted, NULL);
  kill(getpid(), SIGUSR1);
  if (!setlocale(LC_ALL, "de_DE"))
    return 1;
  feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW);
  errno = 77;
  int slept = step(1) + step(2);
  prof_set_rate(3000);
  prof_save("/nonexistent/profile.json");
  free(prof_json());
  printf("errno %d, slept %d, flags %d, %.1f\n", errno, slept, fetestexcept(FE_ALL_EXCEPT), 0.5);
  printf("received %d\n", sigwaitinfo(&wanted, NULL) == SIGUSR1);
}
