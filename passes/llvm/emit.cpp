// Emitting moves instructions and splits blocks, so each place is first pinned by a placeholder
// instruction. Steps go in before their placeholder, which keeps them in the order of the plan.
#include "emit.h"

#include "entry_gate.h"
#include "tail_calls.h"
#include "teams.h"

#include <llvm/IR/MDBuilder.h>

namespace prof {
namespace {

// Also when a switch has several cases with the same target.
BasicBlock *split_edge(BasicBlock *from, BasicBlock *to) {
  BasicBlock *middle = BasicBlock::Create(to->getContext(), "libprof.edge", to->getParent(), to);
  IRBuilder<>(middle).CreateBr(to)->setDebugLoc(from->getTerminator()->getDebugLoc());
  from->getTerminator()->replaceSuccessorWith(to, middle);
  for (PHINode &phi : to->phis()) {
    phi.setIncomingBlock(phi.getBasicBlockIndex(from), middle);
    while (phi.getBasicBlockIndex(from) >= 0)
      phi.removeIncomingValue(from, false);
  }
  return middle;
}

class Emitter {
public:
  Emitter(const struct plan &plan, const Description &description, RuntimeCalls &runtime)
      : plan(plan), description(description), runtime(runtime), values(plan.value_count) {}

  void run() {
    ArrayRef<plan_step> steps(plan.steps, plan.step_count);
    // A tail is copied while nothing stands between the call and its return.
    for (const plan_step &step : steps) {
      if (step.action == PLAN_TAIL_CALL)
        tails[step.at] = copy_tail(*description.call(step.at));
    }
    // A placeholder goes right next to its place, so those that must end up nearer come later.
    for (plan_place place : {PLAN_BLOCK_END, PLAN_ON_EDGE, PLAN_BEFORE_CALL, PLAN_AFTER_CALL,
                             PLAN_AROUND_CALL, PLAN_BLOCK_START}) {
      for (const plan_step &step : steps) {
        if (step.place == place && !pins.count({place, step.at}))
          pins[{place, step.at}] = pin(instruction_at(place, step.at));
      }
    }
    for (const plan_step &step : steps)
      emit(step);
    for (auto &[place, placeholder] : pins)
      placeholder->eraseFromParent();
  }

private:
  static Instruction *pin(Instruction *before) {
    IRBuilder<> builder(before);
    return cast<Instruction>(builder.CreateFreeze(builder.getFalse()));
  }

  BasicBlock *block_on_edge(BasicBlock *from, BasicBlock *to) {
    BasicBlock *&middle = edge_blocks[{from, to}];
    if (!middle) {
      middle = split_edge(from, to);
      edge_blocks[{from, middle}] = middle;
    }
    return middle;
  }

  Instruction *after(CallBase *call) {
    if (auto *invoke = dyn_cast<InvokeInst>(call))
      return &block_on_edge(invoke->getParent(), invoke->getNormalDest())->front();
    return call->getNextNode();
  }

  // For PLAN_AROUND_CALL, the place of the second half.
  Instruction *instruction_at(plan_place place, int at) {
    switch (place) {
    case PLAN_BLOCK_START: {
      auto start = description.block(at)->getFirstInsertionPt();
      while (isa<AllocaInst>(*start))
        ++start;
      return &*start;
    }
    case PLAN_BLOCK_END:
      return description.block(at)->getTerminator();
    case PLAN_ON_EDGE:
      return block_on_edge(description.edge(at).first, description.edge(at).second)
          ->getTerminator();
    case PLAN_BEFORE_CALL:
      return description.call(at);
    default:
      return after(description.call(at));
    }
  }

  // Stores a word where a longjmp cannot take it back to an older value.
  Value *spill(IRBuilder<> &builder, Value *word) {
    Value *slot = IRBuilder<>(&description.block(0)->front()).CreateAlloca(word->getType());
    builder.CreateStore(word, slot, true);
    return slot;
  }

  static Value *reload(IRBuilder<> &builder, Value *slot) {
    return builder.CreateLoad(builder.getInt64Ty(), slot, true);
  }

  void define(IRBuilder<> &builder, int index, Value *node) {
    values[index] = plan.values_in_memory ? spill(builder, node) : node;
  }

  Value *value(IRBuilder<> &builder, int index) {
    return plan.values_in_memory ? reload(builder, values[index]) : values[index];
  }

  void set(IRBuilder<> &builder, int index) {
    runtime.sequence(builder, ASM_SET, value(builder, index));
  }

  void emit_tail_call(const plan_step &step) {
    CallBase *call = description.call(step.at);
    BasicBlock *head = call->getParent();
    BasicBlock *ordinary = head->splitBasicBlock(call, "libprof.call");
    head->getTerminator()->eraseFromParent();
    IRBuilder<> builder(head);
    builder.SetCurrentDebugLocation(call->getDebugLoc());
    BasicBlock *taken = BasicBlock::Create(call->getContext(), "", head->getParent(), ordinary);
    Value *parent = value(builder, step.parent);
    builder.CreateCondBr(builder.CreateIsNotNull(parent), taken, tails[step.at],
                         MDBuilder(call->getContext()).createBranchWeights(1, 3));
    builder.SetInsertPoint(taken);
    Value *is_first = runtime.sequence(builder, ASM_IS_FIRST, parent)[0];
    builder.CreateCondBr(builder.CreateIsNotNull(is_first), ordinary, tails[step.at]);
  }

  void emit_around(IRBuilder<> &after, const plan_step &step) {
    CallBase *call = description.call(step.at);
    IRBuilder<> before(call);
    if (step.action == PLAN_KNOWN_CALL) {
      Value *gate = runtime.sequence(before, ASM_GATE, {}, &step.site)[0];
      runtime.tell(after, "call_end", runtime.ask(before, "call_begin", gate));
    } else if (step.action == PLAN_SETJMP) {
      Value *slot = spill(before, runtime.ask(before, "jump_mark"));
      runtime.tell(after, "jump_landed", reload(after, slot));
      set(after, step.node);
    } else if (step.action == PLAN_FORK) {
      wrap_fork(*call, step.site, runtime);
    } else {
      emit_tail_call(step);
    }
  }

  void emit(const plan_step &step) {
    IRBuilder<> builder(pins.lookup({step.place, step.at}));
    switch (step.action) {
    case PLAN_LEAVES:
      return void(runtime.sequence(builder, ASM_LEAVES, {}, &step.site));
    case PLAN_MARK:
      return void(runtime.sequence(builder, ASM_MARK, {}, &step.site));
    case PLAN_SAVE:
      return define(builder, step.node, runtime.sequence(builder, ASM_SAVE)[0]);
    case PLAN_RESTORE:
      return void(runtime.sequence(builder, ASM_RESTORE, value(builder, step.node)));
    case PLAN_LEAVE:
      return void(runtime.sequence(builder, ASM_LEAVE, value(builder, step.node)));
    case PLAN_ENTER:
      return define(builder, step.parent, runtime.sequence(builder, ASM_ENTER, {}, &step.site)[0]);
    case PLAN_ENTER_BOTH: {
      auto nodes = runtime.sequence(builder, ASM_ENTER_BOTH, {}, &step.site);
      define(builder, step.parent, nodes[0]);
      return define(builder, step.node, nodes[1]);
    }
    case PLAN_READ:
      return define(builder, step.node, runtime.sequence(builder, ASM_READ)[0]);
    case PLAN_READ_OPEN:
      return define(builder, step.node,
                    runtime.sequence(builder, ASM_READ_OPEN, {}, &step.site)[0]);
    case PLAN_CHILD:
      return define(
          builder, step.node,
          runtime.sequence(builder, ASM_CHILD, value(builder, step.parent), &step.site)[0]);
    case PLAN_SET:
      return set(builder, step.node);
    default:
      return emit_around(builder, step);
    }
  }

  const struct plan &plan;
  const Description &description;
  RuntimeCalls &runtime;
  std::vector<Value *> values;
  DenseMap<std::pair<int, int>, Instruction *> pins; // by place and index
  std::map<std::pair<BasicBlock *, BasicBlock *>, BasicBlock *> edge_blocks;
  DenseMap<int, BasicBlock *> tails; // by call
};

} // namespace

void emit_plan(const plan &plan, const Description &description, RuntimeCalls &runtime) {
  if (plan.step_count == 0)
    return;
  forget_memory_effects(*description.block(0)->getParent());
  if (plan.leaves->is_wrapped)
    add_entry_gate(*description.block(0)->getParent(), *plan.leaves);
  Emitter(plan, description, runtime).run();
}

} // namespace prof
