#include "counters.h"

#include "counter_assembly.h"
#include "counter_description.h"

#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace prof {
namespace {

class CounterEmitter {
public:
  CounterEmitter(Function &function, FunctionAnalysisManager &analyses,
                 const CounterDescription &description, const counter_stage *stages,
                 const counter_table &table, RuntimeCalls &runtime)
      : function(function), analyses(analyses), description(description), stages(stages),
        table(table), runtime(runtime), word(Type::getInt64Ty(function.getContext())),
        array(IRBuilder<>(&function.front().front()).CreateAlloca(word)) {}

  void emit(const counter_step &step) {
    IRBuilder<> builder(description.piece_ends[step.piece]);
    switch (step.action) {
    case COUNTER_FIND:
      builder.CreateStore(sequence(builder, COUNTER_ASM_FIND), array);
      return;
    case COUNTER_ADD:
      return add(builder, step, builder.getInt64(1));
    case COUNTER_ADD_AMOUNT:
      return add(builder, step, amount(builder, description.amount_sizes[step.of]));
    case COUNTER_ADD_TRIPS:
      return add_trips(step);
    case COUNTER_ADD_AT_STAGE:
      return add_at(builder, step, description.stage_nodes[step.of]);
    default:
      return add_at(builder, step, node_again(builder, step.of));
    }
  }

  void finish() {
    IRBuilder<> builder(description.piece_ends[0]);
    sequence(builder, COUNTER_ASM_TABLE);
    PromoteMemToReg(array, analyses.getResult<DominatorTreeAnalysis>(function));
  }

private:
  Value *sequence(IRBuilder<> &builder, enum counter_sequence which, ArrayRef<Value *> inputs = {},
                  int slot = 0) {
    asm_target where = runtime.target();
    asm_text text = counter_sequence(&where, which, &table, slot);
    CallInst *call = runtime.assemble(builder, text, inputs, true);
    return text.outputs > 1 ? builder.CreateExtractValue(call, 0) : call;
  }

  Value *node_again(IRBuilder<> &builder, int stage) const {
    if (stage == FN_NONE)
      return description.base;
    Instruction *child = description.stage_nodes[stage]->clone();
    child->setOperand(0, node_again(builder, stages[stage].parent));
    return builder.Insert(child);
  }

  void add_at(IRBuilder<> &builder, const counter_step &step, Value *node) {
    add(builder, step, builder.getInt64(1), sequence(builder, COUNTER_ASM_FIND_AT, node));
  }

  Value *amount(IRBuilder<> &builder, Value *size) const {
    return size ? builder.CreateZExtOrTrunc(size, word)
                : builder.CreateIntrinsic(Intrinsic::vscale, {word}, {});
  }

  void add(IRBuilder<> &builder, const counter_step &step, Value *count,
           Value *other_array = nullptr) {
    if (step.times != 1)
      count = builder.CreateMul(count, builder.getInt64(step.times));
    Value *current = other_array ? other_array : builder.CreateLoad(word, array);
    if (count == builder.getInt64(1))
      sequence(builder, COUNTER_ASM_INCREMENT, current, step.slot);
    else
      sequence(builder, COUNTER_ASM_ADD, {current, count}, step.slot);
  }

  void add_trips(const counter_step &step) {
    auto [loop, trips] = description.loop_trips[step.of];
    if (!trips)
      return tally_trips(step, *loop);
    IRBuilder<> builder(loop->getLoopPreheader()->getTerminator());
    auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    SCEVExpander expander = make_expander(evolution, function);
    add(builder, step, expander.expandCodeFor(trips, word, &*builder.GetInsertPoint()));
  }

  // The back end often finds that one of the loop's own variables will do for the register.
  void tally_trips(const counter_step &step, Loop &loop) {
    PHINode *trips = create_phi(*loop.getHeader(), word);
    IRBuilder<> builder(loop.getLoopLatch()->getTerminator());
    Value *next = builder.CreateAdd(trips, builder.getInt64(1));
    for (BasicBlock *before : predecessors(loop.getHeader()))
      trips->addIncoming(loop.contains(before) ? next : builder.getInt64(1), before);
    SmallVector<BasicBlock *, 4> exits;
    loop.getUniqueExitBlocks(exits);
    for (BasicBlock *exit : exits) {
      builder.SetInsertPoint(&*exit->getFirstInsertionPt());
      add(builder, step, trips);
    }
  }

  Function &function;
  FunctionAnalysisManager &analyses;
  const CounterDescription &description;
  const counter_stage *stages;
  const counter_table &table;
  RuntimeCalls &runtime;
  Type *word;
  AllocaInst *array;
};

} // namespace

void add_counters(Function &function, FunctionAnalysisManager &analyses, Description &source,
                  RuntimeCalls &runtime) {
  if (function.hasFnAttribute(Attribute::Naked))
    return;
  CounterDescription description(function, analyses, source);
  counter_function view = description.view(runtime.target());
  struct counter_plan plan;
  counter_plan(&view, &plan);
  if (!plan.step_count)
    return;
  forget_memory_effects(function);
  CounterEmitter emitter(function, analyses, description, view.stages, plan.table, runtime);
  for (const counter_step &step : ArrayRef<counter_step>(plan.steps, plan.step_count))
    emitter.emit(step);
  emitter.finish();
  free(plan.steps);
}

} // namespace prof
