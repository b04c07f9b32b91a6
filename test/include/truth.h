// For programs that know their own truth: work of a given length, and a record of how long each
// part really took, which truth_print writes for shares.py to hold against the profile.
#ifndef PROF_TEST_TRUTH_H
#define PROF_TEST_TRUTH_H

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "prof.h"

#define US 1000LL
#define MS 1000000LL

// Through a pointer, so that the call has no row and spinning is its caller's own time.
PROF_SKIP static inline long long now_ns(void) {
  static int (*volatile const read_clock)(clockid_t, struct timespec *) = clock_gettime;
  struct timespec now;
  read_clock(CLOCK_MONOTONIC, &now);
  return (now.tv_sec * 1000000000LL) + now.tv_nsec;
}

// A loop of the function that uses it, so that this function is a stage.
#define SPIN_UNTIL(deadline_ns)                                                                    \
  for (long long spin_end = (deadline_ns); now_ns() < spin_end;) {                                 \
  }
#define SPIN(ns) SPIN_UNTIL(now_ns() + (ns))

static struct {
  const char *row;
  long long ns;
} truth[8];

PROF_SKIP static inline void truth_add(int part, const char *row, long long ns) {
  truth[part].row = row;
  truth[part].ns += ns;
}

#define TIMED(part, row, statement)                                                                \
  do {                                                                                             \
    long long timed_start = now_ns();                                                              \
    statement;                                                                                     \
    truth_add(part, row, now_ns() - timed_start);                                                  \
  } while (0)

static inline void truth_print(void) {
  for (int part = 0; part < 8 && truth[part].row; part++)
    printf("%lld %s\n", truth[part].ns, truth[part].row);
}

#endif
