#include "contexts.h"

#include "placement_context.h"
#include "sources.h"
#include "teams.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/InstIterator.h>

namespace prof {
namespace {

// Its nodes are functions, and for indirect calls the types of functions.
class CallList {
public:
  int node(const void *key) {
    return nodes.try_emplace(key, int(nodes.size())).first->second;
  }

  void add(const void *caller, const Function &callee, unsigned loop_depth) {
    if (is_pending(callee) && recorded_mark(callee) != MARK_PIPELINE)
      calls.push_back({node(caller), node(&callee), loop_depth, false});
  }

  void add_calls_of(Function &caller, const LoopInfo &loops) {
    for (const Instruction &instruction : instructions(caller)) {
      const auto *call = dyn_cast<CallBase>(&instruction);
      if (!call || call->isInlineAsm())
        continue;
      unsigned depth = loops.getLoopDepth(call->getParent());
      const Value *target = call->getCalledOperand()->stripPointerCastsAndAliases();
      if (const Function *body = forked_body(*call))
        add(&caller, *body, depth);
      else if (const auto *callee = dyn_cast<Function>(target))
        add(&caller, *callee, depth);
      else
        calls.push_back({node(&caller), node(call->getFunctionType()), depth, true});
    }
  }

  DenseMap<const void *, int> nodes;
  std::vector<graph_call> calls;
};

} // namespace

Contexts find_contexts(Module &module, FunctionAnalysisManager &analyses) {
  CallList list;
  for (Function &function : module) {
    if (!is_pending(function))
      continue;
    list.node(&function);
    list.add_calls_of(function, analyses.getResult<LoopAnalysis>(function));
    if (function.hasAddressTaken())
      list.add(function.getFunctionType(), function, 0);
  }
  fn_context *found =
      placement_contexts(int(list.nodes.size()), list.calls.data(), int(list.calls.size()));
  Contexts contexts;
  for (const Function &function : module) {
    if (is_pending(function))
      contexts[&function] = found[list.node(&function)];
  }
  free(found);
  return contexts;
}

} // namespace prof
