// A signal handler may jump out of the runtime, and leave the thread's record half changed.
#ifndef PROF_INTERRUPTION_H
#define PROF_INTERRUPTION_H

#include "core/thread.h"

// For a thread that finds its record locked where a jump has landed. Undoes a frame that was being
// begun, and completes one that was being ended. The record stays locked.
void interruption_mend(struct thread *thread);

#endif
