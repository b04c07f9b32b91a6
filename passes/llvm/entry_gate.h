// The gate before a function's prologue; see asm_entry_gate.
#ifndef PROF_LLVM_ENTRY_GATE_H
#define PROF_LLVM_ENTRY_GATE_H

#include "assembly.h"
#include "compat.h"

namespace prof {

bool may_wrap(const Function &function);

// Before the plan's steps are emitted.
void add_entry_gate(Function &function, asm_leaves &leaves);

} // namespace prof

#endif
