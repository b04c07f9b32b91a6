//   mark = jump_mark()     when the coroutine starts, and each time that it is resumed
//   jump_landed(mark)      before each await_suspend, after which another thread may own the frame
#include "suspensions.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace prof {
namespace {

bool begins_scope(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && callee->getName().contains("prof_scope_begin_");
}

// Where the coroutine goes on after this suspension, and after nothing else. Null if nowhere.
Instruction *resumption_of(IntrinsicInst &suspension) {
  auto *choice = dyn_cast<SwitchInst>(suspension.getParent()->getTerminator());
  if (!choice || choice->getCondition() != &suspension)
    return nullptr;
  for (const auto &option : choice->cases()) {
    if (option.getCaseValue()->isZero()) {
      BasicBlock *resumed =
          SplitBlockPredecessors(option.getCaseSuccessor(), {choice->getParent()}, ".resumed");
      return resumed ? resumed->getTerminator() : nullptr;
    }
  }
  return nullptr;
}

void bracket_resumptions(Function &coroutine, RuntimeCalls &runtime) {
  SmallVector<IntrinsicInst *, 16> intrinsics;
  for (Instruction &instruction : instructions(coroutine)) {
    if (auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
      intrinsics.push_back(intrinsic);
  }
  Type *word = Type::getInt64Ty(coroutine.getContext());
  Value *slot = IRBuilder<>(&coroutine.front().front()).CreateAlloca(word);
  for (IntrinsicInst *intrinsic : intrinsics) {
    Instruction *start = nullptr;
    if (intrinsic->getIntrinsicID() == Intrinsic::coro_begin) {
      start = intrinsic->getNextNode();
    } else if (intrinsic->getIntrinsicID() == Intrinsic::coro_suspend) {
      start = resumption_of(*intrinsic);
    } else if (intrinsic->getIntrinsicID() == Intrinsic::coro_save) {
      IRBuilder<> builder(intrinsic);
      runtime.tell(builder, "jump_landed", builder.CreateLoad(word, slot));
    }
    if (start) {
      IRBuilder<> builder(start);
      builder.CreateStore(runtime.ask(builder, "jump_mark"), slot);
    }
  }
}

} // namespace

void end_regions_at_suspensions(Module &module, RuntimeCalls &runtime) {
  for (Function &function : module) {
    if (is_unsplit_coroutine(function) && any_of(instructions(function), begins_scope))
      bracket_resumptions(function, runtime);
  }
}

} // namespace prof
