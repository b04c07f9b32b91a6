// latency: serves requests of widely spread lengths until SIGTERM, and then prints its own p99 in
// seconds. Before SIGUSR1 it serves none.
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "prof.h"

enum { MOST_REQUESTS = 1 << 20 };

static volatile sig_atomic_t last_signal;
static double lengths[MOST_REQUESTS];

static void note(int number) {
  last_signal = number;
}

static double now_s(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + ((double)now.tv_nsec / 1e9);
}

PROF_PIPELINE static void request(double until_s) {
  while (now_s() < until_s) {
  }
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(void) {
  signal(SIGUSR1, note);
  signal(SIGTERM, note);
  request(0);
  while (!last_signal)
    usleep(1000);
  size_t count = 0;
  for (; last_signal == SIGUSR1 && count < MOST_REQUESTS; count++) {
    double start_s = now_s();
    request(start_s - (300e-6 * log(1 - drand48())));
    lengths[count] = now_s() - start_s;
  }
  qsort(lengths, count, sizeof *lengths, ascending);
  printf("%.9f\n", lengths[count * 99 / 100]);
}
