// Whether a seccomp filter that is about to be installed would kill the process for what the
// runtime does. A filter is a program that may test any argument, and libseccomp does not show it,
// so the answer comes from a trial in a short-lived child, which the program's waits cannot see.
#ifndef PROF_FILTER_PROBE_H
#define PROF_FILTER_PROBE_H

#include <stdbool.h>

// `install` is called in the child, and says whether it succeeded. A system call that is refused
// with an error is not fatal; a trial that cannot be made is. The sampler must have stepped aside.
bool filter_probe_is_fatal(bool (*install)(const void *), const void *argument);

#endif
