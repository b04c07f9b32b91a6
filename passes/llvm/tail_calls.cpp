#include "tail_calls.h"

#include <llvm/IR/IntrinsicInst.h>

namespace prof {
namespace {

bool makes_no_code(const Instruction &instruction) {
  const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return intrinsic && intrinsic->isAssumeLikeIntrinsic() && intrinsic->getType()->isVoidTy();
}

// What runs from a call to the return: the call, moves of its result, and the return. The return
// may be in a block that it shares with other paths.
struct Tail {
  SmallVector<Instruction *, 4> instructions; // empty if anything else runs
  DenseMap<Value *, Value *> incoming;        // for that block's phis
};

Tail follow_tail(CallBase &call) {
  Tail tail;
  tail.instructions.push_back(&call);
  for (Instruction *at = call.getNextNode();;) {
    auto *branch = dyn_cast<BranchInst>(at);
    if (branch && branch->isUnconditional() && at->getParent() == call.getParent() &&
        branch->getSuccessor(0) != call.getParent()) {
      at = &branch->getSuccessor(0)->front();
      continue;
    }
    if (auto *phi = dyn_cast<PHINode>(at))
      tail.incoming[phi] = phi->getIncomingValueForBlock(call.getParent());
    else if (isa<CastInst, ExtractValueInst, InsertValueInst, ReturnInst>(at))
      tail.instructions.push_back(at);
    else if (!makes_no_code(*at))
      return Tail();
    if (at->isTerminator())
      return tail;
    at = at->getNextNode();
  }
}

bool returns_result(const Tail &tail, CallBase &call) {
  Value *result = cast<ReturnInst>(tail.instructions.back())->getReturnValue();
  if (Value *incoming = tail.incoming.lookup(result))
    result = incoming;
  return !result || isa<UndefValue>(result) || is_contained(tail.instructions, result) ||
         result == call.getReturnedArgOperand();
}

} // namespace

fn_tail tail_kind(CallBase &call) {
  if (call.isMustTailCall())
    return FN_MUST_TAIL;
  if (!call.isTailCall())
    return FN_NOT_TAIL;
  Tail tail = follow_tail(call);
  return !tail.instructions.empty() && returns_result(tail, call) ? FN_MAY_TAIL : FN_NOT_TAIL;
}

BasicBlock *copy_tail(CallBase &call) {
  Tail tail = follow_tail(call);
  BasicBlock *block = BasicBlock::Create(call.getContext(), "libprof.jump", call.getFunction());
  IRBuilder<> builder(block);
  DenseMap<Value *, Value *> copies;
  for (Instruction *original : tail.instructions) {
    Instruction *copy = builder.Insert(original->clone());
    for (Use &operand : copy->operands()) {
      if (Value *incoming = original == &call ? nullptr : tail.incoming.lookup(operand))
        operand = incoming;
      if (Value *copied = copies.lookup(operand))
        operand = copied;
    }
    copies[original] = copy;
  }
  return block;
}

} // namespace prof
