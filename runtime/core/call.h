// Known calls: the hooks of abi.h around a call that blocks or belongs to a known library.
// A thread is waiting exactly while its token is such a node, so an exception, a longjmp or a
// callback into instrumented code ends the wait by itself. Signal-safe and lock-free.
#ifndef PROF_CALL_H
#define PROF_CALL_H

#include "abi/abi.h"

void *call_begin(const struct prof_site *site);
void *call_begin_at(uintptr_t gate); // the hook
void call_end(void *token);

#endif
