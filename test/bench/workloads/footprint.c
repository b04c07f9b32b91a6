/* footprint INVOCATIONS THREADS
 *
 * Runs that many empty invocations, then holds that many threads asleep in a pipeline for two
 * seconds. Prints the peak resident KiB, and the percent of a core used in the second second, when
 * only the sampler runs. */
#include <prof.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

PROF_PIPELINE static void request(void) {
  __asm__ volatile("");
}

PROF_PIPELINE static void *wait_for_good(void *unused) {
  pause();
  return unused;
}

static double seconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + ((double)now.tv_nsec / 1e9);
}

static double idle_cpu_percent(long threads) {
  for (long i = 0; i < threads; i++) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, wait_for_good, NULL) != 0)
      abort();
  }
  sleep(1);
  double cpu = seconds(CLOCK_PROCESS_CPUTIME_ID);
  double wall = seconds(CLOCK_MONOTONIC);
  sleep(1);
  return 100 * (seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu) / (seconds(CLOCK_MONOTONIC) - wall);
}

/* getrusage would report the peak of the process that forked this one, if that was higher. */
static long peak_kib(void) {
  char line[256];
  long kib = 0;
  FILE *status = fopen("/proc/self/status", "r");
  if (!status)
    abort();
  while (!kib && fgets(line, sizeof line, status))
    kib = strncmp(line, "VmHWM:", 6) == 0 ? strtol(line + 6, NULL, 10) : 0;
  fclose(status);
  return kib;
}

int main(int count, char **arguments) {
  if (count != 3)
    return 2;
  for (long left = strtol(arguments[1], NULL, 10); left > 0; left--)
    request();
  long threads = strtol(arguments[2], NULL, 10);
  double percent = threads ? idle_cpu_percent(threads) : 0;
  free(prof_json());
  printf("%ld %f\n", peak_kib(), percent);
}
