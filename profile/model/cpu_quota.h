// A container may see all of a machine's processors, and yet be allowed the time of only a few.
#ifndef PROF_CPU_QUOTA_H
#define PROF_CPU_QUOTA_H

#include <stdint.h>

// How many processors' time this process's control groups allow, rounded up; UINT32_MAX for no
// limit. `root` goes before /proc and /sys, and is empty but in tests.
uint32_t cpu_quota(const char *root);

#endif
