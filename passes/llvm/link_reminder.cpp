#include "link_reminder.h"

#include "abi/abi.h"

#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace prof {
namespace {

constexpr const char *reminder_name = PROF_ABI_PREFIX "link_reminder";
constexpr StringLiteral reminder_text =
    "libprof: this program has no function rows, because it was compiled with -libprof-at-link "
    "and linked without -Wl,--load-pass-plugin=libprof.so\n";

} // namespace

void add_link_reminder(Module &module) {
  if (module.getFunction(reminder_name))
    return;
  LLVMContext &context = module.getContext();
  IRBuilder<> builder(context);
  Function *reminder =
      Function::createWithDefaultAttr(FunctionType::get(builder.getVoidTy(), false),
                                      GlobalValue::WeakAnyLinkage, 0, reminder_name, &module);
  reminder->setVisibility(GlobalValue::HiddenVisibility);
  reminder->setComdat(module.getOrInsertComdat(reminder_name));
  builder.SetInsertPoint(BasicBlock::Create(context, "", reminder));
  Type *size = builder.getInt64Ty();
  FunctionCallee write =
      module.getOrInsertFunction("write", size, builder.getInt32Ty(), byte_pointer(context), size);
  Value *text = builder.CreateGlobalString(reminder_text);
  builder.CreateCall(write,
                     {builder.getInt32(2), builder.CreatePointerCast(text, byte_pointer(context)),
                      builder.getInt64(reminder_text.size())});
  builder.CreateRetVoid();
  appendToGlobalCtors(module, reminder, 101, reminder);
}

void remove_link_reminder(Module &module) {
  Function *reminder = module.getFunction(reminder_name);
  if (!reminder || reminder->isDeclaration())
    return;
  BasicBlock &body = reminder->getEntryBlock();
  while (body.size() > 1)
    std::prev(body.end(), 2)->eraseFromParent();
}

} // namespace prof
