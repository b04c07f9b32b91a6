// The test that most rules about symbols begin with.
#ifndef PROF_POLICY_PREFIX_H
#define PROF_POLICY_PREFIX_H

#include <stdbool.h>
#include <string.h>

static inline bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

#endif
