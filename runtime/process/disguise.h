// Stand-ins for calls through which a program would stumble on the runtime: a listing of its own
// threads, a death test, and the release of a heap in which the loader has noted the runtime.
#ifndef PROF_DISGUISE_H
#define PROF_DISGUISE_H

#include "calls/divert.h"

extern const struct stand_in disguise_stand_ins[];

void disguise_start(void);

#endif
