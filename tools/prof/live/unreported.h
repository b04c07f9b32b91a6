// For prof run: reports for the processes that it started and that ended without doing so.
#ifndef PROF_UNREPORTED_H
#define PROF_UNREPORTED_H

#include "live/child.h"

#include <stdint.h>

// `runner` is what their LIVE_RUNNER_VARIABLE was. Tables and profiles go where the environment
// says. It complains of a failure, and carries on.
void unreported_report(uint64_t runner, const struct child *child);

#endif
