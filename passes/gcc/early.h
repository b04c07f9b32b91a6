// The early phase runs on each function as it is lowered, before any inlining or argument removal.
// It settles the function's mark, keeps pipelines and kept functions whole, and turns a pipeline
// into this:
//
//   mark = pipeline_enter(site, frame address);
//   query_if(condition);                          for each query= that matches
//   try { body, with leave(mark) before each return } on unwinding { leave(mark); }
#ifndef PROF_GCC_EARLY_H
#define PROF_GCC_EARLY_H

#include "compat.h"

// Runs when control flow has been lowered, and exceptions have not.
unsigned early_instrument(function *body);

// Runs when OpenMP has been expanded, and saves what inlining would hide from the late phase.
unsigned early_prepare_for_inlining(function *body);

// Once every function is lowered: keeps those that threads start in.
void early_keep_thread_starts();

#endif
