// The two passes, and their place in Clang's pipeline.
//
// Early, before inlining: record what the source says, and wrap pipelines in their hooks.
// Late, after vectorisation: describe each function to the policy, and emit its plan.
// A function is pending from the first to the second, so it gets its tokens once however often
// either pass runs.
#include "compat.h"
#include "counters.h"
#include "describe.h"
#include "diversion.h"
#include "emit.h"
#include "link_inlining.h"
#include "link_reminder.h"
#include "locations.h"
#include "pipelines.h"
#include "places.h"
#include "runtime_calls.h"
#include "sources.h"
#include "suspensions.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Support/CommandLine.h>

namespace prof {
namespace {

cl::list<std::string> option_words("libprof", cl::desc("A libprof compile option"),
                                   cl::value_desc("option"), cl::ZeroOrMore);
cl::opt<bool> tokens_at_link("libprof-at-link", cl::ZeroOrMore,
                             cl::desc("Under LTO, leave tokens to the plugin in the linker"));

// Set in the early pass. Its operand is the build text, which a link cannot know.
constexpr const char *module_seen = "libprof.build";

// A link is given no options, so a module carries those that the late pass needs.
constexpr const char *late_options = "libprof.options";

class Options {
public:
  Options() = default;
  Options(const Options &) = delete;
  Options &operator=(const Options &) = delete;
  ~Options() {
    options_free(&parsed);
  }

  // Returns the message for the first bad option, or nothing.
  std::string parse() {
    for (const std::string &word : option_words) {
      if (MallocText error{options_add(&parsed, word.c_str())})
        return error.get();
    }
    return "";
  }

  void save_in(Module &module) const {
    LLVMContext &context = module.getContext();
    for (size_t i = 0; MallocText word{options_late_word(&parsed, i)}; i++)
      module.getOrInsertNamedMetadata(late_options)
          ->addOperand(MDNode::get(context, MDString::get(context, word.get())));
  }

  // Full LTO has joined the lists of all modules.
  void add_saved(const Module &module) {
    SmallPtrSet<const MDNode *, 8> seen;
    if (const NamedMDNode *saved = module.getNamedMetadata(late_options)) {
      for (const MDNode *word : saved->operands())
        if (seen.insert(word).second)
          free(
              options_add(&parsed, cast<MDString>(word->getOperand(0))->getString().str().c_str()));
    }
  }

  options parsed{};
};

std::string build_text(OptimizationLevel level) {
  std::string text = "clang " LLVM_VERSION_STRING " -O";
  if (level.getSizeLevel() > 0)
    return text + (level.getSizeLevel() == 1 ? "s" : "z");
  return text + std::to_string(level.getSpeedupLevel());
}

struct EarlyPass : PassInfoMixin<EarlyPass> {
  static bool isRequired() {
    return true;
  }

  std::string level;

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) const {
    bool is_before_lto = !tokens_at_link && is_for_lto(module);
    std::string build = level + (is_before_lto ? PROF_BUILD_BEFORE_LTO : "");
    if (module.getNamedMetadata(module_seen) || !is_host_module(module))
      return PreservedAnalyses::all();
    LLVMContext &context = module.getContext();
    Options options;
    if (std::string error = options.parse(); !error.empty()) {
      context.emitError("libprof: " + error);
      return PreservedAnalyses::all();
    }
    module.getOrInsertNamedMetadata(module_seen)
        ->addOperand(MDNode::get(context, MDString::get(context, build)));
    options.save_in(module);
    RuntimeCalls runtime(module, build);
    runtime.add_stub();
    add_locations(module);
    record_sources(module, options.parsed);
    runtime.add_assembly(options_notes(&options.parsed));
    apply_marks(module, options.parsed, runtime);
    end_regions_at_suspensions(module, runtime);
    runtime.finish();
    return PreservedAnalyses::none();
  }
};

std::vector<Function *> pending_callees_first(Module &module) {
  CallGraph graph(module);
  SmallPtrSet<CallGraphNode *, 32> seen;
  std::vector<Function *> order;
  for (Function &root : module) {
    for (CallGraphNode *node : post_order_ext(graph[&root], seen)) {
      if (Function *function = node->getFunction(); function && is_pending(*function))
        order.push_back(function);
    }
  }
  return order;
}

// A fat object has embedded its bitcode by the time
// that the pass runs for its machine code.
bool awaits_link(const Module &module) {
  return tokens_at_link && is_for_lto(module) && !module.getNamedGlobal("llvm.embedded.object");
}

void add_tokens(Module &module, FunctionAnalysisManager &analyses, const options &options,
                RuntimeCalls &runtime) {
  SourceTable sources(module);
  Summaries summaries;
  for (Function *function : pending_callees_first(module)) {
    place_begins(*function, sources);
    Description description(*function, analyses, sources, summaries);
    fn_description view = description.view();
    view.awaits_link = runtime.is_before_lto();
    plan plan = placement_plan(&options, &view);
    if (plan.explanation)
      errs() << plan.explanation;
    Value *needs_tokens = runtime.is_before_lto() && !options.counters
                              ? needs_tokens_after_link(*function, plan, analyses)
                              : nullptr;
    emit_plan(plan, description, runtime);
    guard_tokens(*function, needs_tokens);
    end_pipeline_on_unwinding(*function, runtime);
    note_stack_frame(*function, stack_frame_site(&options, &view, &plan), runtime);
    divert_calls(*function, options, runtime);
    if (options.counters) {
      analyses.invalidate(*function, PreservedAnalyses::none());
      add_counters(*function, analyses, description, runtime);
    }
    summaries[function] = plan.summary;
    plan_free(&plan);
    analyses.invalidate(*function, PreservedAnalyses::none());
  }
}

struct LatePass : PassInfoMixin<LatePass> {
  static bool isRequired() {
    return true;
  }

  static PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) {
    const NamedMDNode *seen = module.getNamedMetadata(module_seen);
    if (!seen || none_of(module, is_pending))
      return PreservedAnalyses::all();
    if (awaits_link(module)) {
      add_link_reminder(module);
      return PreservedAnalyses::none();
    }
    Options options;
    options.parse();
    options.add_saved(module);
    RuntimeCalls runtime(module, cast<MDString>(seen->getOperand(0)->getOperand(0))->getString());
    add_tokens(module, analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager(),
               options.parsed, runtime);
    runtime.finish();
    remove_link_reminder(module);
    forget_sources(module);
    remove_locations(module);
    return PreservedAnalyses::none();
  }
};

void register_passes(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback([](ModulePassManager &passes, OptimizationLevel level) {
    passes.addPass(EarlyPass{{}, build_text(level)});
  });
  register_last(builder,
                [](ModulePassManager &passes, OptimizationLevel) { passes.addPass(LatePass()); });
}

} // namespace
} // namespace prof

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  llvm::PassPluginLibraryInfo info{};
  info.APIVersion = LLVM_PLUGIN_API_VERSION;
  info.PluginName = "libprof";
  info.PluginVersion = "1";
  info.RegisterPassBuilderCallbacks = prof::register_passes;
  return info;
}
