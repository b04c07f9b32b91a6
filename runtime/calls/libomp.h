// Stand-ins for the calls that create tasks in LLVM's OpenMP runtime. See core/library_task.h.
#ifndef PROF_LIBOMP_H
#define PROF_LIBOMP_H

#include "calls/divert.h"

extern const struct stand_in libomp_stand_ins[];

#endif
