// A PROF_REGION belongs to a thread, so one that is open in a coroutine ends when that suspends.
#ifndef PROF_LLVM_SUSPENSIONS_H
#define PROF_LLVM_SUSPENSIONS_H

#include "runtime_calls.h"

namespace prof {

// Call before coroutines are split. Those without a PROF_REGION are left alone.
void end_regions_at_suspensions(Module &module, RuntimeCalls &runtime);

} // namespace prof

#endif
