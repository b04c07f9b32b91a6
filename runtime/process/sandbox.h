// Calls that a second thread would break, or be left out of. Privileges, namespaces and seccomp
// filters belong to a thread, and some can be changed only by a process that has just one. So the
// sampler ends before such a call, and a new one starts from the calling thread afterwards.
#ifndef PROF_SANDBOX_H
#define PROF_SANDBOX_H

#include "calls/divert.h"

extern const struct stand_in sandbox_stand_ins[];

// Around such a call. Both leave errno alone, and do nothing in a child of vfork or a bare clone.
void sandbox_step_aside(void);
void sandbox_come_back(void);

#endif
