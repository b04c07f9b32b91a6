#include "entry_gate.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace prof {
namespace {

bool has_only_register_arguments(const Function &function) {
  constexpr unsigned most_integers = 6, most_vectors = 8, vector_bits = 128;
  unsigned integers = 0;
  unsigned vectors = 0;
  for (const Argument &argument : function.args()) {
    Type *type = argument.getType();
    if (argument.hasPassPointeeByValueCopyAttr() || argument.hasNestAttr())
      return false;
    if (type->isPointerTy() || (type->isIntegerTy() && type->getIntegerBitWidth() <= 64))
      integers++;
    else if (type->isFloatTy() || type->isDoubleTy() ||
             (type->isVectorTy() && type->getScalarSizeInBits() >= 8 &&
              type->getPrimitiveSizeInBits() <= vector_bits))
      vectors++;
    else
      return false;
  }
  bool may_return_in_memory =
      function.getReturnType()->isAggregateType() || function.getReturnType()->isVectorTy();
  return !function.isVarArg() && integers + may_return_in_memory <= most_integers &&
         vectors <= most_vectors;
}

bool looks_at_its_caller(const Instruction &instruction) {
  const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return intrinsic &&
         is_contained(
             std::initializer_list<Intrinsic::ID>{
                 Intrinsic::returnaddress, Intrinsic::addressofreturnaddress,
                 Intrinsic::frameaddress, Intrinsic::eh_dwarf_cfa, Intrinsic::eh_unwind_init},
             intrinsic->getIntrinsicID());
}

bool has_claim_on_entry(const Function &function) {
  return function.hasPrologueData() ||
         any_of(std::initializer_list<StringRef>{"split-stack", "patchable-function",
                                                 "patchable-function-entry", "fentry-call",
                                                 "function-instrument",
                                                 "xray-instruction-threshold",
                                                 "instrument-function-entry-inlined",
                                                 "no_caller_saved_registers", "use-soft-float"},
                [&](StringRef name) { return function.hasFnAttribute(name); });
}

} // namespace

bool may_wrap(const Function &function) {
  CallingConv::ID convention = function.getCallingConv();
  return Triple(function.getParent()->getTargetTriple()).isX86() &&
         (convention == CallingConv::C || convention == CallingConv::Fast) &&
         !has_claim_on_entry(function) && has_only_register_arguments(function) &&
         none_of(instructions(function), looks_at_its_caller);
}

// Prologue data goes before everything else, so it has to start with its own landing pad.
void add_entry_gate(Function &function, asm_leaves &leaves) {
  constexpr uint8_t endbr64[] = {0xf3, 0x0f, 0x1e, 0xfa};
  Module &module = *function.getParent();
  IRBuilder<> types(module.getContext());
  asm_gate_bytes gate = asm_entry_gate_bytes(&leaves);
  auto *start = GlobalAlias::create(GlobalValue::PrivateLinkage,
                                    StringRef(gate.start).drop_front(strlen(".L")), &function);
  SmallVector<Constant *, 6> parts;
  auto add_bytes = [&](ArrayRef<uint8_t> bytes) {
    parts.push_back(ConstantDataArray::get(module.getContext(), bytes));
  };
  if (module.getModuleFlag("cf-protection-branch")) {
    add_bytes(endbr64);
    leaves.lead = sizeof endbr64;
  }
  unsigned done = 0;
  for (const auto &field : gate.fields) {
    add_bytes({gate.bytes + done, field.at - done});
    Constant *label = module.getOrInsertGlobal(field.label, types.getInt8Ty());
    Constant *distance = ConstantExpr::getSub(ConstantExpr::getPtrToInt(label, types.getInt64Ty()),
                                              ConstantExpr::getPtrToInt(start, types.getInt64Ty()));
    parts.push_back(ConstantExpr::getTrunc(
        ConstantExpr::getSub(distance, types.getInt64(leaves.lead + field.end)),
        types.getInt32Ty()));
    done = field.at + sizeof(int32_t);
  }
  function.setPrologueData(ConstantStruct::getAnon(parts, true));
}

} // namespace prof
