// Stand-ins for the calls that start a thread. The new thread works for its creator's invocation,
// under the row that created it, for as long as that invocation lasts.
#ifndef PROF_LAUNCH_H
#define PROF_LAUNCH_H

#include "calls/divert.h"

extern const struct stand_in launch_stand_ins[];

#endif
