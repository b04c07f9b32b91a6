// The function that a thread starts in gets a row however small it is, since the table of its
// threads is named after it. Its address often goes through a helper or a table first. So in a unit
// that creates threads, a function of one pointer is taken for one if its address is given to the
// creator, or is taken and it is never called by name.
#ifndef PROF_POLICY_THREAD_START_H
#define PROF_POLICY_THREAD_START_H

#include <stdbool.h>
#include <stddef.h>

// The function that starts a thread in a function with that result, or null.
static inline const char *thread_creator(bool returns_pointer, bool returns_int) {
  if (returns_pointer)
    return "pthread_create";
  return returns_int ? "thrd_create" : NULL;
}

#endif
