// Stand-ins for calls in which a program that thinks itself alone would stumble on the runtime: a
// listing of its threads, a death test, and exit handlers that close standard error or release the
// heap.
#ifndef PROF_DISGUISE_H
#define PROF_DISGUISE_H

#include "calls/divert.h"

extern const struct stand_in disguise_stand_ins[];

void disguise_start(void);

#endif
