// A pipeline becomes:
//
//   mark = pipeline_enter(site, frame address)
//   query_if(condition)      for query= and halide=
//   ...
//   leave(mark)              at each return, before a musttail call, and on unwinding
#include "pipelines.h"

#include "halide.h"
#include "query.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/EscapeEnumerator.h>

namespace prof {
namespace {

void keep_out_of_line(Function &function) {
  function.removeFnAttr(Attribute::AlwaysInline);
  function.addFnAttr(Attribute::NoInline);
  forget_memory_effects(function);
  for (User *user : function.users()) {
    auto *call = dyn_cast<CallBase>(user);
    if (call && call->getCalledOperand() == &function) {
      call->removeFnAttr(Attribute::AlwaysInline);
      forget_memory_effects(*call);
    }
  }
}

// Functions with different personalities cannot be inlined into one another, so take the module's.
void prepare_for_unwinding(Function &function) {
  Function *personality = function.getParent()->getFunction("__gxx_personality_v0");
  if (personality && !function.hasPersonalityFn() && !function.doesNotThrow())
    function.setPersonalityFn(personality);
  for (BasicBlock &block : function) {
    if (LandingPadInst *landing = block.getLandingPadInst())
      landing->setCleanup(true);
  }
}

void add_queries(IRBuilder<> &builder, const Source &source, const options &options,
                 RuntimeCalls &runtime) {
  Function &function = *builder.GetInsertBlock()->getParent();
  option_subject subject{source.name.c_str(), source.view().file, source.mark, false,
                         is_halide_entry(function)};
  const option_rule *rule = nullptr;
  while ((rule = options_next_query(&options, &subject, rule))) {
    if (rule->is_halide) {
      add_halide_queries(builder, runtime);
      continue;
    }
    Expected<Value *> holds = emit_condition(builder, rule->condition);
    if (!holds) {
      function.getContext().emitError("libprof: " + Twine(rule->text) + ": cannot be applied to " +
                                      source.name + ": " + toString(holds.takeError()));
      return;
    }
    runtime.tell(builder, "query_if", builder.CreateZExt(*holds, builder.getInt64Ty()));
  }
}

void wrap_pipeline(Function &function, const Source &source, const options &options,
                   RuntimeCalls &runtime) {
  auto start = function.getEntryBlock().begin();
  while (isa<AllocaInst>(*start))
    ++start;
  IRBuilder<> builder(&*start);
  fn_source view = source.view();
  Value *site = runtime.site(
      builder, {PROF_SITE_PIPELINE, view.name, view.symbol, view.file, view.line, nullptr, 0});
  Value *stack = builder.CreatePtrToInt(frame_address(builder), builder.getInt64Ty());
  Value *mark = runtime.ask(builder, "pipeline_enter", {site, stack});
  add_queries(builder, source, options, runtime);

  prepare_for_unwinding(function);
  EscapeEnumerator exits(function, "libprof.leave");
  while (IRBuilder<> *exit = exits.Next())
    runtime.tell(*exit, "leave", mark);
}

const char *why_no_pipeline(const Function &function, const Source &source) {
  if (is_unsplit_coroutine(function))
    return "a coroutine; use prof_pipeline_open";
  if (source.role == FN_NAKED)
    return "naked";
  return source.role == FN_RESOLVER ? "an ifunc resolver" : nullptr;
}

} // namespace

// A link could still inline C++ into it, and then the function needs that language's personality.
void end_pipeline_on_unwinding(Function &function, RuntimeCalls &runtime) {
  if (function.hasPersonalityFn() || !function.needsUnwindTableEntry() || runtime.is_before_lto())
    return;
  Function *enter = function.getParent()->getFunction(PROF_ABI_PREFIX "pipeline_enter");
  if (!enter || recorded_mark(function) != MARK_PIPELINE)
    return;
  for (Instruction &instruction : instructions(function)) {
    if (auto *call = dyn_cast<CallInst>(&instruction); call && call->getCalledFunction() == enter) {
      runtime.define_hook("unwinding");
      IRBuilder<> builder(call);
      runtime.sequence(builder, ASM_PERSONALITY);
    }
  }
}

void apply_marks(Module &module, const options &options, RuntimeCalls &runtime) {
  SourceTable sources(module);
  for (Function &function : module) {
    if (function.isDeclaration() || is_halide_runtime(function) ||
        recorded_mark(function) == MARK_NONE)
      continue;
    const Source &source = sources.of(function);
    if (source.mark == MARK_SKIP)
      continue;
    if (const char *cause = why_no_pipeline(function, source)) {
      if (source.mark == MARK_PIPELINE) {
        errs() << "libprof: warning: " << source.name << " cannot be a pipeline: it is " << cause
               << "\n";
        record_mark(function, MARK_KEEP);
      }
      continue;
    }
    keep_out_of_line(function);
    if (source.mark == MARK_PIPELINE)
      wrap_pipeline(function, source, options, runtime);
  }
}

} // namespace prof
