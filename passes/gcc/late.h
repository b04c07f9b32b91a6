// The late phase runs on each function just before it leaves GIMPLE, so the optimiser's work is
// unchanged. It describes the function to the placement policy, and emits the plan:
//
//   parent, node = enter(function);
//   set(child(node, stage)); an inlined stage's loop; set(node);
//   token = call_begin(site); a known call; call_end(token);
//   set(parent); return;
#ifndef PROF_GCC_LATE_H
#define PROF_GCC_LATE_H

#include "compat.h"

// Returns what the pass manager has to update.
unsigned late_instrument(function *body);

#endif
