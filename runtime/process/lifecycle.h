// The runtime's life in a process: its start, forks, and the report at exit.
#ifndef PROF_LIFECYCLE_H
#define PROF_LIFECYCLE_H

#include <stdbool.h>

#include "calls/divert.h"

extern const struct stand_in lifecycle_stand_ins[];

// Starts the runtime if nothing has yet. True if the process is being profiled. A call from within
// the start, as by the host's own malloc, gets false. Other threads wait for it, up to a second.
bool lifecycle_start(void);

// False too in a child of vfork or of a bare clone, whose figures are its parent's.
bool lifecycle_is_profiling(void);

// Stops the clock and makes the last report.
void lifecycle_conclude(void);

// Before a seccomp filter that the runtime could not live under, with the sampler aside: reports
// now, and makes no system call again. Each thread that is confined later calls it too, and so does
// the child of a bare clone; they make no report.
void lifecycle_shut_out(void);

#endif
