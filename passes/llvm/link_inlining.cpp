#include "link_inlining.h"

#include "abi/abi.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace prof {
namespace {

// In instructions. Before a full LTO link, loops are already vectorised and unrolled.
constexpr long most_inlined_size = 400;

constexpr uint64_t most_unrolled_trips = 32;

// What waits, forks or jumps is never vectorised, and needs the token above it.
bool has_only_tokens(const plan &plan) {
  return all_of(ArrayRef<plan_step>(plan.steps, plan.step_count), [](const plan_step &step) {
    return step.place != PLAN_AROUND_CALL || step.action == PLAN_TAIL_CALL;
  });
}

// Gathers the arguments that a value is computed from. False if memory or a call has a say too.
bool find_arguments(Value *value, SetVector<Value *> &seen) {
  if (!seen.insert(value))
    return true;
  auto *instruction = dyn_cast<Instruction>(value);
  return !instruction || (!instruction->mayReadOrWriteMemory() &&
                          all_of(instruction->operands(),
                                 [&](Value *operand) { return find_arguments(operand, seen); }));
}

bool find_bounds(Loop &loop, ScalarEvolution &evolution, SetVector<Value *> &seen) {
  if (const auto *trips = dyn_cast<SCEVConstant>(evolution.getBackedgeTakenCount(&loop)))
    return trips->getAPInt().ult(most_unrolled_trips);
  BasicBlock *latch = loop.getLoopLatch();
  BasicBlock *last = latch && loop.isLoopExiting(latch) ? latch : loop.getExitingBlock();
  auto *branch = last ? dyn_cast<BranchInst>(last->getTerminator()) : nullptr;
  return branch && branch->isConditional() && find_arguments(branch->getCondition(), seen);
}

Value *is_small_constant(IRBuilder<> &builder, Value *number, uint64_t most) {
  Value *is_constant =
      builder.CreateIntrinsic(Intrinsic::is_constant, {number->getType()}, {number});
  Value *wide = builder.CreateZExtOrTrunc(number, builder.getInt64Ty());
  return builder.CreateAnd(is_constant, builder.CreateICmpULE(wide, builder.getInt64(most)));
}

// Integers are counts. One pointer is where a count starts from, and two are a range.
Value *loops_are_short(IRBuilder<> &builder, Function &function, const SetVector<Value *> &bounds) {
  SmallVector<Value *, 2> counts;
  SmallVector<Value *, 2> pointers;
  for (Argument &argument : function.args()) {
    if (!bounds.contains(&argument))
      continue;
    if (!argument.getType()->isIntOrPtrTy())
      return nullptr;
    (argument.getType()->isPointerTy() ? pointers : counts).push_back(&argument);
  }
  if (pointers.size() > 2 || (counts.empty() && pointers.size() != 2))
    return nullptr;
  Value *is_short = builder.getTrue();
  for (Value *count : counts)
    is_short = builder.CreateAnd(is_small_constant(builder, count, most_unrolled_trips), is_short);
  if (pointers.size() == 2) {
    Value *bytes = builder.CreateSub(builder.CreatePtrToInt(pointers[1], builder.getInt64Ty()),
                                     builder.CreatePtrToInt(pointers[0], builder.getInt64Ty()));
    is_short = builder.CreateAnd(
        is_small_constant(builder, bytes, most_unrolled_trips * sizeof(double)), is_short);
  }
  return is_short;
}

bool is_token_sequence(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->isInlineAsm() &&
         StringRef(cast<InlineAsm>(call->getCalledOperand())->getAsmString())
             .contains(PROF_ABI_PREFIX);
}

// Moves a computation from the arguments, since tokens have gone in above it.
void hoist(Instruction &instruction, Instruction &above) {
  for (Value *operand : instruction.operands()) {
    if (auto *input = dyn_cast<Instruction>(operand))
      hoist(*input, above);
  }
  move_before(instruction, above);
}

} // namespace

Value *needs_tokens_after_link(Function &function, const plan &plan,
                               FunctionAnalysisManager &analyses) {
  if (plan.step_count == 0 || !has_only_tokens(plan) || function.getName() == "main" ||
      function.hasFnAttribute(Attribute::NoInline))
    return nullptr;
  auto size = count_if(instructions(function),
                       [](const Instruction &each) { return !each.isDebugOrPseudoInst(); });
  LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  if (size > most_inlined_size)
    return nullptr;
  SetVector<Value *> bounds;
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (!find_bounds(*loop, analyses.getResult<ScalarEvolutionAnalysis>(function), bounds))
      return nullptr;
  }
  IRBuilder<> builder(function.getEntryBlock().getTerminator());
  Value *is_short = loops_are_short(builder, function, bounds);
  return is_short ? builder.CreateNot(is_short) : nullptr;
}

// A sequence that is passed over gives zeros, which every other one accepts.
void guard_tokens(Function &function, Value *condition) {
  if (!condition)
    return;
  hoist(*cast<Instruction>(condition), *function.getEntryBlock().getFirstInsertionPt());
  SmallVector<Instruction *, 8> sequences;
  for (Instruction &instruction : instructions(function)) {
    if (is_token_sequence(instruction))
      sequences.push_back(&instruction);
  }
  for (Instruction *sequence : sequences) {
    BasicBlock *head = sequence->getParent();
    Instruction *end = SplitBlockAndInsertIfThen(condition, sequence, false);
    if (!sequence->use_empty()) {
      PHINode *result = create_phi(*sequence->getParent(), sequence->getType());
      sequence->replaceAllUsesWith(result);
      result->addIncoming(Constant::getNullValue(sequence->getType()), head);
      result->addIncoming(sequence, end->getParent());
    }
    move_before(*sequence, *end);
  }
}

} // namespace prof
