// Evaluates the condition of a query= option on a function's arguments.
#ifndef PROF_LLVM_QUERY_H
#define PROF_LLVM_QUERY_H

#include "compat.h"
#include "condition.h"

#include <llvm/Support/Error.h>

namespace prof {

// The builder is in the entry block of a function that is as Clang emitted it. The result is an i1,
// or a phrase that says why the condition does not fit the function.
Expected<Value *> emit_condition(IRBuilder<> &builder, const condition &condition);

} // namespace prof

#endif
