/* Times a short action. The median of many batches ignores those that were descheduled. */
#ifndef BATCHES_H
#define BATCHES_H

#include <stdlib.h>
#include <time.h>

enum { BATCHES = 1001 };

static inline double now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static inline int ascending(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

/* `batch` does the action `count` times. Returns the nanoseconds for one. */
static inline double median_ns(void (*batch)(int), int count) {
  double ns[BATCHES];
  for (int i = 0; i < BATCHES; i++) {
    double start = now_ns();
    batch(count);
    ns[i] = (now_ns() - start) / count;
  }
  qsort(ns, BATCHES, sizeof *ns, ascending);
  return ns[BATCHES / 2];
}

#endif
