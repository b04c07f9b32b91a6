// The runtime's one thread. It blocks every signal, and sleeps until the next tick is due.
#ifndef PROF_SAMPLER_H
#define PROF_SAMPLER_H

#include <pthread.h>
#include <stdbool.h>

#include "sampler/wake.h"

// At the start, and in the child of a fork. It does not start the thread.
void sampler_initialize(void);

// On failure it raises a warning and turns ticks off; runs are still timed. It calls the program's
// allocator, as any new thread does.
void sampler_start(void);

// The first returns once the kernel no longer lists the thread. The second starts a new one, which
// has the caller's privileges, namespaces and filters. They nest, on any number of threads, and
// need the caller's signals to be held. Ticks in between are billed when it is back.
void sampler_step_aside(void);
void sampler_come_back(void);

// The kernel's id for it, or 0 if there is none.
pid_t sampler_id(void);

// Has it call `last` and end, and waits for that. `exit` may be called from a signal handler, on a
// tiny stack or in the middle of malloc, so the sampler is the safer place for the report. If that
// needs a lock that the interrupted code holds, the wait is given up. Without a sampler, the caller
// does the work.
void sampler_finish(void (*last)(void));

// Makes a thread in the way that the sampler's is made. False on failure.
bool sampler_make_thread(pthread_t *thread, void *(*body)(void *));

#endif
