// Library calls that hand work to another thread. Each has a stand-in in the runtime.
#ifndef PROF_POLICY_THREAD_CALLS_H
#define PROF_POLICY_THREAD_CALLS_H

#include "known_calls.h"

#ifdef __cplusplus
extern "C" {
#endif

// Null unless `symbol` starts a thread, a task or a loop on a pool.
const struct stand_in *thread_call_find(const char *symbol);

#ifdef __cplusplus
}
#endif

#endif
