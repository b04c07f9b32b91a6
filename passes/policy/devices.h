// The rows and stand-ins of the calls in the runtime's device_calls.h. known_calls.c asks here
// about a symbol that is in none of its own tables.
#ifndef PROF_POLICY_DEVICES_H
#define PROF_POLICY_DEVICES_H

#include "known_calls.h"

bool device_call_find(const char *symbol, struct known_call *call);
const struct stand_in *device_stand_in_find(const char *symbol);

#endif
