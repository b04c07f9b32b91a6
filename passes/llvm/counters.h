// The `counters` option. It runs on a function that has its tokens, and emits the policy's plan:
//
//   array = find(token, weights);        after each call or token write that a count follows
//   array[0] += 1;                       for a piece, and all that always run with it
//   array[1] += trips; a loop;
//   array[2] += size; memcpy(..., size);
#ifndef PROF_LLVM_COUNTERS_H
#define PROF_LLVM_COUNTERS_H

#include "describe.h"
#include "runtime_calls.h"

namespace prof {

// The function's analyses must be up to date, and are not afterwards.
void add_counters(Function &function, FunctionAnalysisManager &analyses, Description &source,
                  RuntimeCalls &runtime);

} // namespace prof

#endif
