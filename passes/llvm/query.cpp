// The calling convention hides source parameters: it adds `this` and the address of a result,
// splits small aggregates and drops empty ones. Clang's prologue shows the way back, since it
// stores all the pieces of one parameter into one stack slot. A mangled name then checks the count.
#include "query.h"

#include "names.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace prof {
namespace {

struct Parameter {
  Argument *argument; // the first, if there are several
  const AllocaInst *slot;
  bool is_aggregate;
  std::string spelling; // of its type, where the symbol tells
};

Error refusal(const Twine &cause) {
  return make_error<StringError>(cause, inconvertibleErrorCode());
}

// The prologue's store of an argument, which may be widened or converted on the way.
const StoreInst *prologue_store(const Value &argument) {
  for (const User *user : argument.users()) {
    const auto *store = dyn_cast<StoreInst>(user);
    if (store && store->getValueOperand() == &argument &&
        isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand())))
      return store;
    if (const StoreInst *found = isa<CastInst>(user) ? prologue_store(*user) : nullptr)
      return found;
  }
  return nullptr;
}

const AllocaInst *slot_of(const Argument &argument) {
  const StoreInst *store = prologue_store(argument);
  return store ? cast<AllocaInst>(getUnderlyingObject(store->getPointerOperand())) : nullptr;
}

std::vector<Parameter> group_arguments(Function &function) {
  std::vector<Parameter> parameters;
  for (Argument &argument : function.args()) {
    if (argument.hasStructRetAttr())
      continue;
    const AllocaInst *slot = slot_of(argument);
    if (slot && !parameters.empty() && parameters.back().slot == slot) {
      parameters.back().is_aggregate = true;
      continue;
    }
    bool is_aggregate =
        argument.hasByValAttr() || (slot && slot->getAllocatedType()->isAggregateType());
    parameters.push_back({&argument, slot, is_aggregate, ""});
  }
  return parameters;
}

bool is_reference(StringRef spelling) {
  return spelling.take_back() == "&";
}

// The type of a built-in number, from its demangled spelling. Otherwise null.
Type *number_type(LLVMContext &context, StringRef spelling) {
  spelling.consume_back(" const");
  if (!spelling.consume_front("unsigned "))
    spelling.consume_front("signed ");
  if (spelling == "float" || spelling == "double")
    return spelling == "float" ? Type::getFloatTy(context) : Type::getDoubleTy(context);
  unsigned bits = StringSwitch<unsigned>(spelling)
                      .Case("bool", 8)
                      .Case("char", 8)
                      .Case("short", 16)
                      .Case("int", 32)
                      .Case("long", 64)
                      .Case("long long", 64)
                      .Default(0);
  return bits ? IntegerType::get(context, bits) : nullptr;
}

Expected<std::vector<Parameter>> source_parameters(Function &function) {
  std::vector<Parameter> parameters = group_arguments(function);
  std::optional<std::vector<std::string>> types = parameter_types(plain_symbol(function.getName()));
  if (!types)
    return parameters;
  // Only `this` and references are dereferenceable. With `this`, and an empty class that is not
  // passed at all, the count alone would look right.
  const Argument *first = parameters.empty() ? nullptr : parameters[0].argument;
  bool may_be_this =
      first && (first->getDereferenceableBytes() > 0 || first->getDereferenceableOrNullBytes() > 0);
  if (may_be_this && (parameters.size() > types->size() || !is_reference(types->front())))
    parameters.erase(parameters.begin());
  if (parameters.size() != types->size())
    return refusal("it has an empty or hidden parameter, so its arguments cannot be counted");
  for (size_t i = 0; i < parameters.size(); i++)
    parameters[i].spelling = (*types)[i];
  return parameters;
}

Type *accessed_through(const Argument &pointer, int depth);

Type *accessed_by(const Use &use, int depth) {
  const User *user = use.getUser();
  if (isa<LoadInst>(user))
    return user->getType();
  if (const auto *store = dyn_cast<StoreInst>(user))
    return store->getPointerOperand() == use.get() ? store->getValueOperand()->getType() : nullptr;
  if (const auto *element = dyn_cast<GetElementPtrInst>(user))
    return element->getSourceElementType();
  const auto *call = dyn_cast<CallBase>(user);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  if (depth > 0 && callee && use.getOperandNo() < callee->arg_size())
    return accessed_through(*callee->getArg(use.getOperandNo()), depth - 1);
  return nullptr;
}

// What the function, or one that it passes the pointer to, reads or writes through it.
Type *accessed_through(const Argument &pointer, int depth) {
  const AllocaInst *slot = slot_of(pointer);
  if (!slot)
    return nullptr;
  for (const User *copy : slot->users()) {
    if (!isa<LoadInst>(copy))
      continue;
    for (const Use &use : copy->uses()) {
      if (Type *type = accessed_by(use, depth))
        return type;
    }
  }
  return nullptr;
}

// An enumeration stands for the type under it.
const DIType *without_aliases(const DIType *type) {
  while (const auto *derived = dyn_cast_or_null<DIDerivedType>(type)) {
    if (derived->getTag() == dwarf::DW_TAG_pointer_type)
      break;
    type = derived->getBaseType();
  }
  const auto *composite = dyn_cast_or_null<DICompositeType>(type);
  bool is_enumeration = composite && composite->getTag() == dwarf::DW_TAG_enumeration_type;
  return is_enumeration ? without_aliases(composite->getBaseType()) : type;
}

// The debug type of a parameter, or of what it points to. Null without -g.
const DIBasicType *debug_type(const Function &function, const condition &condition) {
  const DISubprogram *subprogram = function.getSubprogram();
  if (!subprogram || !subprogram->getType())
    return nullptr;
  auto types = subprogram->getType()->getTypeArray();
  unsigned index = condition.parameter;
  for (unsigned i = 1; i < types.size() && types[i] && types[i]->isArtificial(); i++)
    index++; // `this`, and what else the compiler adds
  if (index >= types.size())
    return nullptr;
  const DIType *type = without_aliases(types[index]);
  const auto *pointer = dyn_cast_or_null<DIDerivedType>(type);
  if (pointer && condition.dereferences)
    type = without_aliases(pointer->getBaseType());
  return dyn_cast_or_null<DIBasicType>(type);
}

Type *pointee_of(const Parameter &parameter, const DIBasicType *debug) {
  LLVMContext &context = parameter.argument->getContext();
  if (Type *type = declared_pointee(parameter.argument->getType()))
    return type;
  if (Type *type = number_type(
          context, StringRef(parameter.spelling).drop_back(!parameter.spelling.empty())))
    return type;
  if (debug && debug->getEncoding() != dwarf::DW_ATE_float)
    return IntegerType::get(context, debug->getSizeInBits());
  return accessed_through(*parameter.argument, 4);
}

enum Signs { SEEN_SIGNED = 1, SEEN_UNSIGNED = 2 };

// What one use of an integer says about its type.
unsigned sign_shown_by(const User &user) {
  if (const auto *comparison = dyn_cast<ICmpInst>(&user))
    return (comparison->isSigned() * SEEN_SIGNED) | (comparison->isUnsigned() * SEEN_UNSIGNED);
  switch (Operator::getOpcode(&user)) {
  case Instruction::SExt:
  case Instruction::SIToFP:
  case Instruction::SDiv:
  case Instruction::SRem:
    return SEEN_SIGNED;
  case Instruction::ZExt:
  case Instruction::UIToFP:
  case Instruction::UDiv:
  case Instruction::URem:
    return SEEN_UNSIGNED;
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
    return cast<Instruction>(user).hasNoSignedWrap() ? SEEN_SIGNED : SEEN_UNSIGNED;
  default:
    return 0;
  }
}

// Follows a value through local variables and into callees, and through `loads` pointers.
unsigned signs_shown(const Value &value, int loads, int steps) {
  unsigned signs = 0;
  for (const Use &use : value.uses()) {
    const User *user = use.getUser();
    const auto *store = dyn_cast<StoreInst>(user);
    const auto *call = dyn_cast<CallBase>(user);
    const Function *callee = call ? call->getCalledFunction() : nullptr;
    if (isa<LoadInst>(user) && loads > 0)
      signs |= signs_shown(*user, loads - 1, steps);
    else if (store && use.getOperandNo() == 0 && isa<AllocaInst>(store->getPointerOperand()))
      signs |= steps ? signs_shown(*store->getPointerOperand(), loads + 1, steps - 1) : 0;
    else if (callee && use.getOperandNo() < callee->arg_size())
      signs |= steps ? signs_shown(*callee->getArg(use.getOperandNo()), loads, steps - 1) : 0;
    else if (loads == 0)
      signs |= sign_shown_by(*user);
  }
  return signs;
}

// LLVM's integers have no sign. Where neither debug information nor the symbol gives the type, as
// in C without -g, the way that the function uses the value has to.
bool is_unsigned_operand(const Parameter &parameter, const DIBasicType *debug,
                         const condition &condition) {
  if (debug)
    return debug->getSignedness() != DIBasicType::Signedness::Signed;
  StringRef spelling = StringRef(parameter.spelling).rtrim("*&");
  if (starts_with(spelling, "unsigned") || parameter.argument->hasZExtAttr())
    return true;
  bool is_char = starts_with(spelling, "char"); // whose sign depends on the target
  if (!is_char && number_type(parameter.argument->getContext(), spelling))
    return false;
  bool asks_for_negative = condition.value < 0
                               ? !condition.is_huge
                               : condition.value == 0 && (condition.comparison == COMPARE_LT ||
                                                          condition.comparison == COMPARE_GE);
  int loads = parameter.argument->getType()->isPointerTy();
  return !asks_for_negative && !parameter.argument->hasSExtAttr() &&
         signs_shown(*parameter.argument, loads, 5) == SEEN_UNSIGNED;
}

Expected<Value *> compare(IRBuilder<> &builder, Value *value, const condition &condition,
                          bool is_unsigned) {
  using Predicate = CmpInst::Predicate;
  static constexpr Predicate integers[] = {CmpInst::ICMP_EQ,  CmpInst::ICMP_NE,  CmpInst::ICMP_SLT,
                                           CmpInst::ICMP_SLE, CmpInst::ICMP_SGT, CmpInst::ICMP_SGE};
  static constexpr Predicate reals[] = {CmpInst::FCMP_OEQ, CmpInst::FCMP_UNE, CmpInst::FCMP_OLT,
                                        CmpInst::FCMP_OLE, CmpInst::FCMP_OGT, CmpInst::FCMP_OGE};
  Type *type = value->getType();
  if (condition.is_null && !type->isPointerTy())
    return refusal("NULL is compared with something that is not a pointer");
  if (type->isFloatingPointTy() && !condition.is_huge)
    return builder.CreateFCmp(reals[condition.comparison], value,
                              ConstantFP::get(type, double(condition.value)));
  if (type->isPointerTy())
    value = builder.CreatePtrToInt(value, builder.getInt64Ty());
  if (!value->getType()->isIntegerTy())
    return refusal(type->isFloatingPointTy()
                       ? "an integer of 2^63 or more needs an integer parameter"
                       : "the value is not a number or a pointer");
  unsigned bits = value->getType()->getIntegerBitWidth();
  if (condition.is_huge && bits != 64)
    return refusal("an integer of 2^63 or more needs a parameter of 64 bits");
  if (!isIntN(bits, condition.value) && !isUIntN(bits, condition.value))
    return refusal(Twine(condition.value) + " does not fit in its " + Twine(bits) + " bits");
  Predicate predicate = integers[condition.comparison];
  if (CmpInst::isSigned(predicate) &&
      (is_unsigned || condition.is_huge || !isIntN(bits, condition.value)))
    predicate = ICmpInst::getUnsignedPredicate(predicate);
  APInt constant = APInt(64, condition.value, true).sextOrTrunc(bits);
  return builder.CreateICmp(predicate, value, builder.getInt(constant));
}

// A null pointer is swapped for the address of a zero, so that the test needs no branch.
Expected<Value *> compare_pointee(IRBuilder<> &builder, Argument &pointer, Type *type,
                                  const condition &condition, bool is_unsigned) {
  if (!type->isIntOrPtrTy() && !type->isFloatingPointTy())
    return refusal("the parameter does not point to a number or a pointer");
  auto *zero = new GlobalVariable(*pointer.getParent()->getParent(), type, true,
                                  GlobalValue::PrivateLinkage, Constant::getNullValue(type));
  Value *is_set = builder.CreateIsNotNull(&pointer);
  Value *address = builder.CreateSelect(is_set, &pointer, zero);
  Expected<Value *> holds =
      compare(builder, builder.CreateLoad(type, address), condition, is_unsigned);
  if (!holds)
    return holds;
  return builder.CreateAnd(is_set, *holds);
}

} // namespace

Expected<Value *> emit_condition(IRBuilder<> &builder, const condition &condition) {
  Function &function = *builder.GetInsertBlock()->getParent();
  Expected<std::vector<Parameter>> parameters = source_parameters(function);
  if (!parameters)
    return parameters.takeError();
  std::string which = "parameter " + std::to_string(condition.parameter);
  if (condition.parameter > parameters->size())
    return refusal("it has no " + which);
  const Parameter &parameter = (*parameters)[condition.parameter - 1];
  if (parameter.is_aggregate)
    return refusal(which + " is not a number or a pointer");

  const DIBasicType *debug = debug_type(function, condition);
  bool is_unsigned = is_unsigned_operand(parameter, debug, condition);
  if (!condition.dereferences && !is_reference(parameter.spelling))
    return compare(builder, parameter.argument, condition, is_unsigned);
  if (!parameter.argument->getType()->isPointerTy())
    return refusal(which + " is not a pointer");
  Type *pointee = pointee_of(parameter, debug);
  if (!pointee)
    return refusal("the type that " + which + " points to is unknown; compile with -g");
  return compare_pointee(builder, *parameter.argument, pointee, condition, is_unsigned);
}

} // namespace prof
