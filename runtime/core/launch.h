// A thread that is started inside a marked invocation works for it, for as long as that lasts.
//
// The call that starts it keeps its own arguments, since a test may wrap that call and check them.
// Instead the creator posts a launch under the new thread's id, and the thread looks for one when
// it first runs instrumented code. Every function is signal-safe.
#ifndef PROF_LAUNCH_H
#define PROF_LAUNCH_H

#include "core/thread.h"

// Before the call. libc stores the id at `id` before the thread runs. It does nothing outside a
// marked invocation, or within another such call.
void launch_begin(const pthread_t *id);

// After the call, however that ends.
void launch_end(bool has_started);

// For a thread that has just registered: enters its launch, if there is one.
void launch_arrive(void);

#endif
