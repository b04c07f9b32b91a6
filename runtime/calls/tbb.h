// Stand-ins for the calls that hand tasks to oneTBB's scheduler.
#ifndef PROF_TBB_H
#define PROF_TBB_H

#include "calls/divert.h"

extern const struct stand_in tbb_stand_ins[];

#endif
