// A library that is not profiled, and sleeps in ways that its caller's compiler cannot see.
#include <sys/select.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

void plain_sleep(int way, long microseconds) {
  struct timespec length = {0, microseconds * 1000};
  if (way == 0)
    nanosleep(&length, NULL);
  else if (way == 1)
    pselect(0, NULL, NULL, NULL, &length, NULL);
  else
    syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &length, NULL);
}

void plain_block(void) {
  for (;;)
    pause();
}
