// A profile as JSON, a row to a line.
#ifndef PROF_JSON_H
#define PROF_JSON_H

#include "model/profile.h"

#include <stdio.h>

// Returns 0, or -1 when the stream fails. It expects the C locale.
int profile_write_json(const struct profile *profile, FILE *stream);

#endif
