// Lets the runtime stand in for the calls that start a thread or switch fibers:
//
//   other = divert(site, pthread_create, prof_identity(0, "pthread_create"));
//   (other ? other : pthread_create)(...);
#ifndef PROF_GCC_DIVERSION_H
#define PROF_GCC_DIVERSION_H

#include "compat.h"

// Nothing may come between the hook and its call, so run this last. True if it changed anything.
bool divert_calls(function *body);

#endif
