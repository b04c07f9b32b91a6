// The runtime's life in a process: its start, forks, and the report at exit.
#ifndef PROF_LIFECYCLE_H
#define PROF_LIFECYCLE_H

#include <stdbool.h>

#include "calls/divert.h"

extern const struct stand_in lifecycle_stand_ins[];

// Starts the runtime if nothing has yet. True if the process is being profiled. A call from within
// the start, as by the host's own malloc, gets false. Other threads wait for it, up to a second.
bool lifecycle_start(void);

#endif
