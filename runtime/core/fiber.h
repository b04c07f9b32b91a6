// Calls that may switch stacks, such as swapcontext and those of Boost.Context and Boost.Fiber.
//
// A fiber's token and frames go with it, to whichever thread resumes it, and its invocations are
// (suspended) meanwhile. The frames of the thread's own stack, the host's, stay. So a fiber's
// rows lie under the call in which the host gave way, and it works for the host's invocation.
// Both functions take a locked thread, and are signal-safe and lock-free.
#ifndef PROF_FIBER_H
#define PROF_FIBER_H

#include "core/thread.h"

// Before the call. Returns what fiber_resume needs, in a word for which fiber_is_ticket holds.
void *fiber_park(struct thread *thread);

// After the call. Takes a null thread, and returns the token to restore.
struct node *fiber_resume(struct thread *thread, void *ticket);

static inline bool fiber_is_ticket(const void *word) {
  return (uintptr_t)word % 8 != 0;
}

#endif
