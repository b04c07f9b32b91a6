// A PROF_REGION belongs to a thread, so one that is open in a coroutine ends when that suspends.
#ifndef PROF_GCC_SUSPENSIONS_H
#define PROF_GCC_SUSPENSIONS_H

#include "compat.h"

// Call after lowering. Does nothing unless this is a coroutine's body, and has a PROF_REGION.
void end_regions_at_suspensions(function *body);

#endif
