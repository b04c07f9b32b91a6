// A thread that is started inside a marked invocation works for it, for as long as that lasts.
//
// The call that starts it keeps its own arguments, since a test may wrap that call and check them.
// Instead the creator posts a launch under the new thread's id, and the thread looks for one when
// it first runs instrumented code. Every function is signal-safe.
#ifndef PROF_LAUNCH_H
#define PROF_LAUNCH_H

#include "core/thread.h"

struct launch;

// Before the call. libc stores the id before the thread runs, at `id` or, if that is null, at
// launch_id. Null outside a marked invocation, and without memory.
struct launch *launch_begin(const pthread_t *id);
pthread_t *launch_id(struct launch *launch);

// After the call. With an `id` of the caller's, it must be reached. It takes null.
void launch_end(struct launch *launch, bool has_started);

// For a thread that has just registered: enters its launch, if there is one.
void launch_arrive(void);

#endif
