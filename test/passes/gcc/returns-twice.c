// GCC's verifier accepts the code around calls that return twice, where values merge and in loops.
// RUN: for level in -O0 -O2; do for option in keep=none counters; do \
// RUN:   %cc $level -fchecking=2 -fplugin-arg-libprof-$option %s -o %t && \
// RUN:   PROF_REPORT=off %t | grep -x 36 || exit 1; done; done
#include <setjmp.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static jmp_buf place;

__attribute__((noinline)) static int odd_or_jump(int value) {
  if (value % 2 == 0)
    longjmp(place, 1);
  return value;
}

int main(int count, char **arguments) {
  (void)arguments;
  volatile int sum = 0;
  int step = count > 1 ? 2 : 1;
  for (int i = 0; i < 12; i += step) {
    if (setjmp(place) == 0)
      sum += odd_or_jump(i);
  }
  if (vfork() == 0) // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    _exit(0);
  wait(NULL);
  printf("%d\n", sum);
}
