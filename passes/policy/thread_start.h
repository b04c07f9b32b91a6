// The function that a thread starts in gets a row however small it is, since the table of its
// threads is named after it.
#ifndef PROF_POLICY_THREAD_START_H
#define PROF_POLICY_THREAD_START_H

#include <string.h>

// Its address is followed through so many functions of the unit that pass it on.
enum { THREAD_START_HELPERS = 2 };

// Which argument of a call to `symbol` is that function, from 0; or -1.
static inline int thread_start_argument(const char *symbol) {
  if (strcmp(symbol, "pthread_create") == 0)
    return 2;
  return strcmp(symbol, "thrd_create") == 0 ? 1 : -1;
}

#endif
