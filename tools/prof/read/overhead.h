// Reads a profile's estimate of its overhead.
#ifndef PROF_SECTIONS_OVERHEAD_H
#define PROF_SECTIONS_OVERHEAD_H

#include "model/profile.h"
#include "support/fields.h"

void overhead_read(struct reading *reading, const json_t *root, struct profile_overhead *overhead);

#endif
