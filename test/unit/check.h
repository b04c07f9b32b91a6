/* Checks for unit tests. One that fails says where, and ends the test with status 1. */
#ifndef PROF_TEST_CHECK_H
#define PROF_TEST_CHECK_H

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : check_fail(__FILE__, __LINE__, #condition))
#define CHECK_EQ(got, want)                                                                        \
  check_integer(__FILE__, __LINE__, #got, (long long)(got), (long long)(want))
#define CHECK_NEAR(got, want, tolerance)                                                           \
  check_near(__FILE__, __LINE__, #got, (double)(got), (double)(want), (double)(tolerance))
#define CHECK_STR(got, want) check_text(__FILE__, __LINE__, #got, got, want)

_Noreturn static inline void check_fail(const char *file, int line, const char *what) {
  fprintf(stderr, "%s:%d: check failed: %s\n", file, line, what);
  exit(1);
}

static inline void check_integer(const char *file, int line, const char *what, long long got,
                                 long long want) {
  if (got == want)
    return;
  fprintf(stderr, "got %lld, want %lld\n", got, want);
  check_fail(file, line, what);
}

static inline void check_near(const char *file, int line, const char *what, double got, double want,
                              double tolerance) {
  if (fabs(got - want) <= tolerance)
    return;
  fprintf(stderr, "got %g, want %g within %g\n", got, want, tolerance);
  check_fail(file, line, what);
}

static inline void check_text(const char *file, int line, const char *what, const char *got,
                              const char *want) {
  if (got && strcmp(got, want) == 0)
    return;
  fprintf(stderr, "got \"%s\", want \"%s\"\n", got ? got : "(null)", want);
  check_fail(file, line, what);
}

#endif
