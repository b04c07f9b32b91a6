#include "locations.h"

#include "command_line.h"
#include "halide.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>

namespace prof {
namespace {

constexpr StringLiteral own_producer = "libprof";

// Not debug_compile_units(), which leaves out those that emit nothing.
const NamedMDNode *compile_units(const Module &module) {
  const NamedMDNode *units = module.getNamedMetadata("llvm.dbg.cu");
  return units && units->getNumOperands() > 0 ? units : nullptr;
}

bool is_own_unit(const MDNode *unit) {
  return unit && cast<DICompileUnit>(unit)->getProducer() == own_producer;
}

class Locator {
public:
  Locator(Module &module, StringRef path)
      : context(module.getContext()), builder(module), file(builder.createFile(path, "")),
        func_names(halide_funcs(module)) {
    builder.createCompileUnit(dwarf::DW_LANG_C, file, own_producer, true, "", 0, "",
                              DICompileUnit::NoDebug);
  }

  void locate(Function &function) {
    DISubprogram *subprogram = make_subprogram(function.getName());
    function.setSubprogram(subprogram);
    DenseMap<const BasicBlock *, DILocation *> stages = find_stages(function);
    DenseMap<const Value *, unsigned> ranks; // as columns, which tell a callee's calls apart
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallBase>(&instruction);
      unsigned column = call ? ++ranks[call->getCalledOperand()] : 0;
      DILocation *stage = stages.lookup(instruction.getParent());
      stage = within(halide_func_allocated_by(instruction, func_names), stage, function);
      instruction.setDebugLoc(stage ? stage : DILocation::get(context, 1, column, subprogram));
    }
  }

  void finish() {
    builder.finalize();
  }

private:
  DISubprogram *make_subprogram(StringRef name) {
    DISubroutineType *type = builder.createSubroutineType(builder.getOrCreateTypeArray({}));
    return builder.createFunction(file, name, "", file, 0, type, 0, DINode::FlagZero,
                                  DISubprogram::SPFlagDefinition);
  }

  // Halide computes many Funcs in one function. The loops and the allocation of each are made to
  // look like an inlined call of that name, and so get a row as any stage does.
  DILocation *within(StringRef func, DILocation *outer, const Function &function) {
    if (func.empty() || (outer && outer->getScope()->getName() == func))
      return outer;
    DISubprogram *&subprogram = funcs[func];
    if (!subprogram)
      subprogram = make_subprogram(func);
    DILocation *call = outer ? outer : DILocation::get(context, 1, 0, function.getSubprogram());
    return DILocation::get(context, 1, 0, subprogram, call);
  }

  DenseMap<const BasicBlock *, DILocation *> find_stages(Function &function) {
    DenseMap<const BasicBlock *, DILocation *> stages;
    if (func_names.empty())
      return stages;
    LoopInfo loops{DominatorTree(function)};
    for (const Loop *loop : loops.getLoopsInPreorder()) {
      const BasicBlock *header = loop->getHeader();
      DILocation *stage = within(halide_func_of(*header), stages.lookup(header), function);
      for (const BasicBlock *block : loop->blocks())
        stages[block] = stage;
    }
    return stages;
  }

  LLVMContext &context;
  DIBuilder builder;
  DIFile *file;
  StringSet<> func_names;
  StringMap<DISubprogram *> funcs;
};

} // namespace

void add_locations(Module &module) {
  if (compile_units(module))
    return;
  if (!module.getModuleFlag("Debug Info Version"))
    module.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  std::string path = mapped_path(source_file_of(module));
  Locator locator(module, path.empty() ? "-" : path);
  for (Function &function : module) {
    if (!function.isDeclaration())
      locator.locate(function);
  }
  locator.finish();
}

// An LTO link may have mixed in objects with real locations. Then these stay, and do no harm.
void remove_locations(Module &module) {
  const NamedMDNode *units = compile_units(module);
  if (units && all_of(units->operands(), is_own_unit))
    StripDebugInfo(module);
}

bool is_made_up(const DISubprogram &subprogram) {
  return is_own_unit(subprogram.getUnit());
}

} // namespace prof
