// What the kernel counted for the whole process, from which advice tells a slow loop from a busy
// machine or from page faults.
#ifndef PROF_USAGE_H
#define PROF_USAGE_H

#include "model/profile.h"

// What cannot be read stays 0.
void usage_read(struct profile_usage *usage);

#endif
