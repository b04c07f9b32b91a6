// The gate before a function's prologue; see asm_entry_gate.
#ifndef PROF_GCC_ENTRY_GATE_H
#define PROF_GCC_ENTRY_GATE_H

#include "compat.h"

bool may_wrap(function *body);

// GCC writes it when it comes to write the current function.
void add_entry_gate(function *body, const asm_leaves &leaves);

#endif
