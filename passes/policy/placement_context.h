// How each function of a module is called. The deeper a loop lies among other loops, counting those
// of its callers, the fewer trips it is likely to make, and the more often its token would be paid.
#ifndef PROF_POLICY_PLACEMENT_CONTEXT_H
#define PROF_POLICY_PLACEMENT_CONTEXT_H

#include "function.h"

#ifdef __cplusplus
extern "C" {
#endif

// Functions are numbered from 0. An indirect call can go through a made-up function, which calls
// each one that the pointer may lead to. Leave out calls to pipelines: each starts afresh.
struct graph_call {
  int caller, callee;
  unsigned loop_depth; // of the call, within the caller
  bool is_indirect;    // the callee is a made-up function
};

// Returns a context for each function, from malloc.
struct fn_context *placement_contexts(int function_count, const struct graph_call *calls,
                                      int call_count);

#ifdef __cplusplus
}
#endif

#endif
