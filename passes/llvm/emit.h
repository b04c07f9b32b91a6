// Emits the steps of a plan.
#ifndef PROF_LLVM_EMIT_H
#define PROF_LLVM_EMIT_H

#include "describe.h"
#include "placement.h"
#include "runtime_calls.h"

namespace prof {

// The description is spent afterwards.
void emit_plan(const plan &plan, const Description &description, RuntimeCalls &runtime);

} // namespace prof

#endif
