// Everything that differs between LLVM 14 and 22.
#ifndef PROF_LLVM_COMPAT_H
#define PROF_LLVM_COMPAT_H

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

#if LLVM_VERSION_MAJOR >= 17
#include <llvm/TargetParser/Triple.h>
#else
#include <llvm/ADT/Triple.h>
#endif

namespace prof {
using namespace llvm;

inline bool starts_with(StringRef text, StringRef start) {
  return text.take_front(start.size()) == start;
}

inline PointerType *byte_pointer(LLVMContext &context) {
#if LLVM_VERSION_MAJOR >= 17
  return PointerType::getUnqual(context);
#else
  return Type::getInt8PtrTy(context);
#endif
}

// What a pointer points to, in the versions whose types say so. Otherwise null.
inline Type *declared_pointee([[maybe_unused]] Type *pointer) {
#if LLVM_VERSION_MAJOR < 15
  return pointer->isOpaquePointerTy() ? nullptr : pointer->getPointerElementType();
#else
  return nullptr;
#endif
}

inline Value *frame_address(IRBuilder<> &builder) {
  return builder.CreateIntrinsic(Intrinsic::frameaddress, {byte_pointer(builder.getContext())},
                                 {builder.getInt32(0)});
}

// From LLVM 19, only the block's own iterator means a place before its first debug records.
inline PHINode *create_phi(BasicBlock &block, Type *type) {
  return IRBuilder<>(&block, block.begin()).CreatePHI(type, 2);
}

inline void move_before(Instruction &moved, Instruction &place) {
  moved.moveBefore(*place.getParent(), place.getIterator());
}

// For a function or a call whose callee is about to get side effects.
template <typename Holder> void forget_memory_effects(Holder &holder) {
#if LLVM_VERSION_MAJOR >= 16
  holder.removeFnAttr(Attribute::Memory);
#else
  for (auto kind : {Attribute::ReadNone, Attribute::ReadOnly, Attribute::WriteOnly,
                    Attribute::ArgMemOnly, Attribute::InaccessibleMemOnly})
    holder.removeFnAttr(kind);
#endif
}

inline bool is_unsplit_coroutine(const Function &function) {
#if LLVM_VERSION_MAJOR >= 15
  return function.isPresplitCoroutine();
#else
  return function.hasFnAttribute("coroutine.presplit");
#endif
}

inline SCEVExpander make_expander(ScalarEvolution &evolution,
                                  [[maybe_unused]] const Function &function) {
#if LLVM_VERSION_MAJOR >= 22
  return SCEVExpander(evolution, "libprof", false);
#else
  return SCEVExpander(evolution, function.getParent()->getDataLayout(), "libprof", false);
#endif
}

// Calls add(passes, level) at the end of every optimisation pipeline, a link's too.
template <typename Add> void register_last(PassBuilder &builder, Add add) {
  builder.registerOptimizerLastEPCallback(
      [add](ModulePassManager &passes, OptimizationLevel level, auto...) { add(passes, level); });
#if LLVM_VERSION_MAJOR >= 15
  builder.registerFullLinkTimeOptimizationLastEPCallback(add);
#endif
}

} // namespace prof

#endif
