#include "locations.h"

#include "command_line.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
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

} // namespace

void add_locations(Module &module) {
  if (compile_units(module))
    return;
  if (!module.getModuleFlag("Debug Info Version"))
    module.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  DIBuilder builder(module);
  std::string path = mapped_path(module.getSourceFileName());
  DIFile *file = builder.createFile(path.empty() ? "-" : path, "");
  builder.createCompileUnit(dwarf::DW_LANG_C, file, own_producer, true, "", 0, "",
                            DICompileUnit::NoDebug);
  DISubroutineType *type = builder.createSubroutineType(builder.getOrCreateTypeArray({}));
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    DISubprogram *subprogram =
        builder.createFunction(file, function.getName(), "", file, 0, type, 0, DINode::FlagZero,
                               DISubprogram::SPFlagDefinition);
    function.setSubprogram(subprogram);
    DenseMap<const Value *, unsigned> ranks; // as columns, which tell a callee's calls apart
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallBase>(&instruction);
      unsigned column = call ? ++ranks[call->getCalledOperand()] : 0;
      instruction.setDebugLoc(DILocation::get(module.getContext(), 1, column, subprogram));
    }
  }
  builder.finalize();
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
