// Other processes, as the command follows them.
#ifndef PROF_PROCESS_H
#define PROF_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

// Whether it is gone, or has exited and only waits for its parent to collect its status.
bool process_has_ended(pid_t pid);

#endif
