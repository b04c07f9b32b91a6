// Carries out a plan on the current function.
#ifndef PROF_GCC_EMITTER_H
#define PROF_GCC_EMITTER_H

#include "description.h"

// Changes the CFG, so dominators must have been freed. Virtual operands need renaming afterwards.
void emit_plan(const Description &description, const plan &plan);

#endif
