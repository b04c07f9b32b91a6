// The changes to marked functions.
#ifndef PROF_LLVM_PIPELINES_H
#define PROF_LLVM_PIPELINES_H

#include "runtime_calls.h"
#include "sources.h"

namespace prof {

// Keeps pipelines and kept functions out of line, and wraps each pipeline in its hooks.
void apply_marks(Module &module, const options &options, RuntimeCalls &runtime);

// Late, for a pipeline that has no landing pad to end it in, as in C.
void end_pipeline_on_unwinding(Function &function, RuntimeCalls &runtime);

} // namespace prof

#endif
