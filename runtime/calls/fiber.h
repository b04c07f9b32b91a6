// The stand-in for swapcontext. A fiber's token and frames go with it, to whichever thread resumes
// it, and its invocations are (suspended) meanwhile. The frames of the thread's own stack stay, so
// a fiber that has begun nothing works for whoever resumed it.
#ifndef PROF_FIBER_H
#define PROF_FIBER_H

#include "calls/divert.h"

extern const struct stand_in fiber_stand_ins[];

#endif
