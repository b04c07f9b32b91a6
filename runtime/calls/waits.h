// Stand-ins for the calls of abi/wait_calls.h. Each makes the real call once, with its arguments
// unchanged, and tells core/wait.h what is waited for or signalled.
#ifndef PROF_WAITS_H
#define PROF_WAITS_H

#include "calls/divert.h"

extern const struct stand_in wait_stand_ins[];

#endif
