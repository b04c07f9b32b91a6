// Stand-ins for the calls that start and name a thread; see core/launch.h.
#ifndef PROF_THREADS_H
#define PROF_THREADS_H

#include <pthread.h>

#include "calls/divert.h"

extern const struct stand_in thread_stand_ins[];

// The object that is signalled when a std::thread has been started. No address has such a value.
static inline uintptr_t launch_note(pthread_t thread) {
  return ~(uintptr_t)thread;
}

#endif
