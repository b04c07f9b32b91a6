// The calls that the `memory` option sends through the hook `divert`.
#ifndef PROF_POLICY_ALLOCATORS_H
#define PROF_POLICY_ALLOCATORS_H

#include "known_calls.h"
#include "options.h"

#ifdef __cplusplus
extern "C" {
#endif

// As stand_in_find, but with the allocators too if the options ask for them.
const struct stand_in *stand_in_under(const struct options *options, const char *symbol);

#ifdef __cplusplus
}
#endif

#endif
