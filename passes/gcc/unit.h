// What holds for the whole translation unit: its options, its target and its stub.
#ifndef PROF_GCC_UNIT_H
#define PROF_GCC_UNIT_H

#include "compat.h"

// Reads the plugin's arguments. Reports those that are wrong, and then returns false.
bool unit_configure(const char *plugin, const char *gcc_version);
options &unit_options();

// False for targets that have no token sequences, such as -m32. Those are compiled unchanged.
bool unit_is_supported();

// Follows the current function's optimisation level. Valid until the next call.
asm_target unit_target();

// Makes the object define a hook that its code names. `symbol` is always the same pointer for it.
void unit_define_hook(const char *symbol);

// Call when the early phase changes a function, so that -fprofile-use does not fail on it.
void unit_accept_plain_training();

// Call once, before any output.
void unit_add_stub();

// Once the unit's functions are known: whether it may have a leaf word of its own.
void unit_choose_word();

#endif
