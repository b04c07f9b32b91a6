// A seccomp filter may answer perf_event_open by killing the caller, as systemd's SystemCallFilter
// does, and no call tells what a filter would do. So under one, a child process tries first.
#ifndef PROF_PERF_PROBE_H
#define PROF_PERF_PROBE_H

#include <stdbool.h>

// For the calling thread's filters as they are now. True also where that cannot be found out.
bool perf_probe_is_fatal(void);

#endif
