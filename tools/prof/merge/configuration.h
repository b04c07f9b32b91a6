// Finds where two profiles were made under different conditions.
#ifndef PROF_CONFIGURATION_H
#define PROF_CONFIGURATION_H

#include "model/profile.h"

#include <jansson.h>

// Returns an array of {"key", "old", "new"}, all strings, for what differs. The rate that was
// reached is left out, as it always does.
json_t *configuration_differences(const struct profile *old, const struct profile *new);

#endif
