#include "diversion.h"

#include "known_calls.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace prof {
namespace {

bool is_bound_lazily(const Function &callee) {
  return callee.isDeclaration() && !callee.hasExternalWeakLinkage() &&
         callee.hasDefaultVisibility() && !callee.hasFnAttribute(Attribute::NonLazyBind);
}

Value *address_to_call(IRBuilder<> &builder, Function &callee, const stand_in &known,
                       RuntimeCalls &runtime) {
  if (!is_bound_lazily(callee))
    return builder.CreatePtrToInt(&callee, builder.getInt64Ty());
  if (runtime.is_before_lto()) // the link must know of a symbol that only assembly names
    appendToCompilerUsed(*callee.getParent(), {&callee});
  asm_site site{PROF_SITE_LIBRARY, known.name, known.symbol, nullptr, 0, nullptr, 0};
  return runtime.sequence(builder, ASM_CALLEE, {}, &site)[0];
}

void divert(CallBase &call, Function &function, const stand_in &known, RuntimeCalls &runtime) {
  IRBuilder<> builder(&call);
  Value *callee = call.getCalledOperand();
  Value *real = address_to_call(builder, function, known, runtime);
  Value *site =
      runtime.site(builder, {PROF_SITE_LIBRARY, known.name, known.name, nullptr, 0, nullptr, 0});
  SmallVector<Value *, 4> arguments{site, real, builder.getInt64(prof_identity(0, known.symbol))};
  bool locks = stand_in_locks(&known) && call.arg_size() == 1 &&
               call.getArgOperand(0)->getType()->isPointerTy();
  if (locks)
    arguments.push_back(
        builder.CreateBitOrPointerCast(call.getArgOperand(0), builder.getInt64Ty()));
  Value *other = runtime.ask(builder, locks ? "divert_lock" : "divert", arguments);
  Value *chosen = builder.CreateSelect(builder.CreateIsNotNull(other), other, real);
  call.setCalledOperand(builder.CreateIntToPtr(chosen, callee->getType()));
}

// Neither intrinsic makes its function keep a frame pointer.
Value *callers_stack_pointer(IRBuilder<> &builder, const Function &function) {
  Type *pointer = function.getType();                                       // any will do
  bool is_pushed = Triple(function.getParent()->getTargetTriple()).isX86(); // the return address
  Value *address = builder.CreateIntrinsic(
      is_pushed ? Intrinsic::addressofreturnaddress : Intrinsic::sponentry, {pointer}, {});
  return builder.CreateAdd(builder.CreatePtrToInt(address, builder.getInt64Ty()),
                           builder.getInt64(is_pushed ? sizeof(uint64_t) : 0));
}

} // namespace

void note_stack_frame(Function &function, const asm_site *site, RuntimeCalls &runtime) {
  if (!site)
    return;
  auto start = function.getEntryBlock().getFirstInsertionPt();
  while (isa<AllocaInst>(*start) && cast<AllocaInst>(*start).isStaticAlloca())
    ++start;
  IRBuilder<> builder(&*start);
  runtime.sequence(builder, ASM_NOTE_FRAME, callers_stack_pointer(builder, function), site);
}

void divert_calls(Function &function, const options &options, RuntimeCalls &runtime) {
  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<CallBase>(&instruction);
    auto *callee =
        call ? dyn_cast<Function>(call->getCalledOperand()->stripPointerCasts()) : nullptr;
    if (!callee || callee->isIntrinsic())
      continue;
    if (!callee->isDeclaration() && !is_halide_call(callee->getName().str().c_str()))
      continue;
    if (const stand_in *known = stand_in_under(&options, callee->getName().str().c_str()))
      divert(*call, *callee, *known, runtime);
  }
}

} // namespace prof
