// Describes the module's call graph to the policy.
#ifndef PROF_LLVM_CONTEXTS_H
#define PROF_LLVM_CONTEXTS_H

#include "compat.h"
#include "function.h"

namespace prof {

using Contexts = DenseMap<const Function *, fn_context>;

Contexts find_contexts(Module &module, FunctionAnalysisManager &analyses);

} // namespace prof

#endif
