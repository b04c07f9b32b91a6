#include "halide.h"

#include <llvm/ADT/StringExtras.h>

#include <array>

namespace prof {
namespace {

// The words that a halide_buffer_t starts with.
enum BufferWord { BUFFER_DEVICE, BUFFER_INTERFACE, BUFFER_HOST };

// Enough for a few copies of the pointer, and a call of one of Halide's accessors.
constexpr int most_buffer_steps = 8;

bool is_used_as_buffer(const Value &pointer, int steps);

bool is_buffer_use(const Use &use, int steps) {
  const User *user = use.getUser();
  if (const auto *field = dyn_cast<GetElementPtrInst>(user)) {
    const auto *type = dyn_cast<StructType>(field->getSourceElementType());
    return type && type->hasName() && starts_with(type->getName(), "struct.halide_buffer_t");
  }
  if (const auto *store = dyn_cast<StoreInst>(user)) {
    const Value *slot = store->getPointerOperand();
    return isa<AllocaInst>(slot) && any_of(slot->users(), [&](const User *copy) {
             return isa<LoadInst>(copy) && is_used_as_buffer(*copy, steps);
           });
  }
  const auto *call = dyn_cast<CallBase>(user);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  if (callee && use.getOperandNo() < callee->arg_size())
    return is_used_as_buffer(*callee->getArg(use.getOperandNo()), steps);
  return isa<BitCastInst>(user) && is_used_as_buffer(*user, steps);
}

// Pointers have no types, so only an access to a field tells.
bool is_used_as_buffer(const Value &pointer, int steps) {
  return steps > 0 &&
         any_of(pointer.uses(), [&](const Use &use) { return is_buffer_use(use, steps - 1); });
}

const Constant *field_of(const Value *pointer, unsigned index) {
  const auto *variable = pointer ? dyn_cast<GlobalVariable>(pointer->stripPointerCasts()) : nullptr;
  return variable && variable->hasInitializer()
             ? variable->getInitializer()->getAggregateElement(index)
             : nullptr;
}

// Newer bitcode has no type halide_buffer_t, but each pipeline's halide_filter_metadata_t points to
// a halide_filter_argument_t for every parameter, whose kind is 0 for a scalar.
bool is_listed_as_buffer(const Argument &argument) {
  enum { METADATA_ARGUMENTS = 2, ARGUMENT_KIND = 1 };
  const Function &function = *argument.getParent();
  std::string name = (function.getName() + "_metadata_storage").str();
  const Constant *list = field_of(function.getParent()->getNamedGlobal(name), METADATA_ARGUMENTS);
  const Constant *entry = field_of(list, argument.getArgNo());
  const Constant *kind = entry ? entry->getAggregateElement(ARGUMENT_KIND) : nullptr;
  return kind && !kind->isNullValue();
}

bool is_buffer(const Argument &argument) {
  return argument.getType()->isPointerTy() && !argument.hasStructRetAttr() &&
         (argument.getName().rsplit('.').second == "buffer" || is_listed_as_buffer(argument) ||
          is_used_as_buffer(argument, most_buffer_steps));
}

// A null pointer is swapped for the address of ones, so that the test needs no branch.
Value *has_no_memory(IRBuilder<> &builder, Argument &buffer) {
  Type *word = builder.getInt64Ty();
  Constant *ones = ConstantDataArray::get(builder.getContext(),
                                          ArrayRef<uint64_t>(std::array<uint64_t, 3>{1, 1, 1}));
  auto *filled = new GlobalVariable(*buffer.getParent()->getParent(), ones->getType(), true,
                                    GlobalValue::PrivateLinkage, ones);
  Type *pointer = filled->getType();
  Value *words = builder.CreateSelect(builder.CreateIsNotNull(&buffer),
                                      builder.CreatePointerCast(&buffer, pointer), filled);
  auto read = [&](BufferWord index) {
    return builder.CreateLoad(word, builder.CreateConstGEP2_32(ones->getType(), words, 0, index));
  };
  Value *device = read(BUFFER_DEVICE);
  return builder.CreateIsNull(builder.CreateOr(device, read(BUFFER_HOST)));
}

bool is_written_by(const Value &pointer, StringRef func) {
  return any_of(pointer.users(), [&](const User *user) {
    if (const auto *store = dyn_cast<StoreInst>(user))
      return halide_func_of(*store->getParent()) == func;
    return isa<GetElementPtrInst, BitCastInst>(user) && is_written_by(*user, func);
  });
}

} // namespace

// A program's own halide_error or halide_malloc overrides the runtime's, and so is not weak.
bool is_halide_runtime(const Function &function) {
  StringRef symbol = function.getName();
  return symbol.contains("N6Halide7Runtime8Internal") ||
         (starts_with(symbol, "halide_") && function.isWeakForLinker());
}

// "3_for_blur.s0.y" or, in older versions, "for blur.s0.y": the Func, its stage and a variable.
StringRef halide_func_of(const BasicBlock &block) {
  StringRef name = block.getName().ltrim("0123456789_");
  if (!name.consume_front("for_") && !name.consume_front("for "))
    return "";
  auto [func, rest] = name.split('.');
  return rest.consume_front("s") && !rest.empty() && isDigit(rest.front()) ? func : "";
}

StringSet<> halide_funcs(const Module &module) {
  StringSet<> funcs;
  for (const Function &function : module) {
    for (const BasicBlock &block : function)
      if (StringRef func = halide_func_of(block); !func.empty())
        funcs.insert(func);
  }
  return funcs;
}

// The result, or an older version's cast of it, is named after the Func: "blur", or "blur.0" for a
// part of a tuple. LLVM adds a number to a name that the function has used before, so "f12" may be
// the buffer of f, f1 or f12. Then it is the one whose loops write to it.
StringRef halide_func_allocated_by(const Instruction &instruction, const StringSet<> &funcs) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call || call->getCalledOperand()->getName() != "halide_malloc")
    return "";
  StringRef name = call->getName();
  for (const User *user : call->users())
    name = name.empty() && isa<BitCastInst>(user) ? user->getName() : name;
  name = name.split('.').first;
  SmallVector<StringRef> choices;
  for (size_t size = name.size(); size >= name.rtrim("0123456789").size() && size > 0; size--) {
    if (funcs.contains(name.take_front(size)))
      choices.push_back(name.take_front(size));
  }
  for (StringRef func : choices) {
    if (choices.size() == 1 || is_written_by(*call, func))
      return func;
  }
  return funcs.contains(name) ? name : "";
}

StringRef source_file_of(const Module &module) {
  return module.getModuleFlag("halide_use_soft_float_abi") ? module.getModuleIdentifier()
                                                           : module.getSourceFileName();
}

bool is_halide_entry(const Function &function) {
  return function.hasExternalLinkage() && any_of(function.args(), is_buffer);
}

void add_halide_queries(IRBuilder<> &builder, RuntimeCalls &runtime) {
  Value *holds = builder.getFalse();
  for (Argument &argument : builder.GetInsertBlock()->getParent()->args()) {
    if (is_buffer(argument))
      holds = builder.CreateOr(has_no_memory(builder, argument), holds);
  }
  runtime.tell(builder, "query_if", builder.CreateZExt(holds, builder.getInt64Ty()));
}

} // namespace prof
