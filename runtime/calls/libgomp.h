// Stand-ins for the calls that create tasks in GCC's OpenMP runtime. See core/library_task.h.
#ifndef PROF_LIBGOMP_H
#define PROF_LIBGOMP_H

#include "calls/divert.h"

extern const struct stand_in libgomp_stand_ins[];

#endif
