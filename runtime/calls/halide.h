// Stand-ins for the calls that start Halide's parallel loops and asynchronous stages.
#ifndef PROF_HALIDE_H
#define PROF_HALIDE_H

#include "calls/divert.h"

extern const struct stand_in halide_stand_ins[];

#endif
