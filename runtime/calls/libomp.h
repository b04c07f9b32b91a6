// Stand-ins for the calls that create tasks in LLVM's OpenMP runtime. Each task is an errand.
#ifndef PROF_LIBOMP_H
#define PROF_LIBOMP_H

#include "calls/divert.h"

extern const struct stand_in libomp_stand_ins[];

#endif
