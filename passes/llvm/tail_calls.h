// Calls that the code generator is about to turn into jumps.
#ifndef PROF_LLVM_TAIL_CALLS_H
#define PROF_LLVM_TAIL_CALLS_H

#include "compat.h"
#include "function.h"

namespace prof {

fn_tail tail_kind(CallBase &call);

// A block, in no path yet, that makes the same call and returns. For FN_MAY_TAIL calls.
BasicBlock *copy_tail(CallBase &call);

} // namespace prof

#endif
