#include "trips.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>

namespace prof {
namespace {

// A larger bound comes from the width of the counter, and says nothing about the loop.
constexpr unsigned telling_trip_bound = 1U << 15;

// It reads a flag or a counter that changes by itself, so it may go on for any time.
bool spins(const Loop &loop) {
  return any_of(*loop.getHeader(), [](const Instruction &instruction) {
    if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
      return !intrinsic->isAssumeLikeIntrinsic() && !isa<MemIntrinsic>(intrinsic) &&
             intrinsic->mayHaveSideEffects();
    if (const auto *call = dyn_cast<CallBase>(&instruction))
      return call->isInlineAsm();
    return instruction.isVolatile() || instruction.isAtomic();
  });
}

// An unrolled loop may count down in strides too, but it ends on an equality.
bool drains(const Loop &loop, ScalarEvolution &evolution) {
  const BasicBlock *latch = loop.getLoopLatch();
  const auto *branch = latch ? dyn_cast<BranchInst>(latch->getTerminator()) : nullptr;
  const auto *test =
      branch && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
  if (!test || test->isEquality() || !isa<ConstantInt>(test->getOperand(1)))
    return false;
  const auto *counter = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(test->getOperand(0)));
  if (!counter || counter->getLoop() != &loop || isa<SCEVConstant>(counter->getStart()))
    return false;
  const auto *stride = dyn_cast<SCEVConstant>(counter->getStepRecurrence(evolution));
  return stride && stride->getAPInt().slt(-1) && !cast<ConstantInt>(test->getOperand(1))->isZero();
}

} // namespace

fn_loop trips_of(const Loop &loop, ScalarEvolution &evolution) {
  fn_loop trips{};
  if (loop.getHeader()->getParent()->hasOptNone())
    return trips;
  trips.max_trips = evolution.getSmallConstantTripCount(&loop);
  if (unsigned bound = evolution.getSmallConstantMaxTripCount(&loop);
      trips.max_trips == 0 && bound < telling_trip_bound)
    trips.max_trips = bound;
  trips.vectorised = getBooleanLoopAttribute(&loop, "llvm.loop.isvectorized");
  if (!trips.vectorised && !spins(loop)) {
    trips.open_ended = !evolution.hasLoopInvariantBackedgeTakenCount(&loop);
    trips.drains = drains(loop, evolution);
  }
  return trips;
}

} // namespace prof
