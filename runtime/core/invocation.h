// The life of an invocation, as its threads see it. This is the hot path: an empty invocation reads
// the clock twice, does one uncontended compare-and-swap, and writes only its own thread's memory.
// Every function is signal-safe and lock-free.
#ifndef PROF_INVOCATION_H
#define PROF_INVOCATION_H

#include "core/thread.h"
#include "prof.h"

uint64_t invocation_enter(const struct prof_site *site, void *stack);
void invocation_begin(const char *name);
void invocation_end(void);
prof_task invocation_open(const char *name);
void invocation_close(prof_task task);

void invocation_query(void);
void invocation_query_if(uint64_t holds);

// Ends the invocation whose frame is the thread's topmost. The caller holds thread_lock.
void invocation_pop(struct thread *thread, struct frame *top);

#endif
