// Tokens that go in before an LTO link. The link may inline a small function into a loop of its
// caller, unroll it and vectorise that loop, and a token would prevent the last. So a small
// function takes its tokens under a condition that such inlining folds to false:
//
//   if (!(is_constant(n) && n <= 32)) token      where only `n` decides how long its loops run
//
// Its time is then its caller's, as it would be with tokens placed by the link.
#ifndef PROF_LLVM_LINK_INLINING_H
#define PROF_LLVM_LINK_INLINING_H

#include "compat.h"
#include "placement.h"

namespace prof {

// Computes the condition, before any token is emitted. Null if its tokens are unconditional.
Value *needs_tokens_after_link(Function &function, const plan &plan,
                               FunctionAnalysisManager &analyses);

// Puts each token sequence under the condition, unless that is null.
void guard_tokens(Function &function, Value *condition);

} // namespace prof

#endif
