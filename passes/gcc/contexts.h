// Describes the unit's call graph to the policy, which works out how each function is called.
#ifndef PROF_GCC_CONTEXTS_H
#define PROF_GCC_CONTEXTS_H

#include "compat.h"

// Call when inlining has been decided, and before any function is compiled.
void contexts_find();

fn_context context_of(tree decl);

#endif
