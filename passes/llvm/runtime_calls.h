// Builds what instrumented code shares with the runtime: token sequences, hooks and the stub.
#ifndef PROF_LLVM_RUNTIME_CALLS_H
#define PROF_LLVM_RUNTIME_CALLS_H

#include "assembly.h"
#include "compat.h"

#include <llvm/ADT/StringSet.h>

#include <memory>

namespace prof {

struct FreeText {
  void operator()(char *text) const {
    free(text);
  }
};
using MallocText = std::unique_ptr<char, FreeText>;

// False for the device half of an offloading compile, and for a target that has no tokens.
bool is_host_module(const Module &module);

bool is_for_lto(const Module &module);

bool is_hook(const Function &function);

// Nodes, sites, marks and teams are all 64-bit integers here.
class RuntimeCalls {
public:
  RuntimeCalls(Module &module, StringRef build);

  asm_target target() const;

  // File-level assembly is gathered, and goes into the module at `finish`. The second frees it.
  void add_stub();
  void add_assembly(char *text);
  void finish();

  // Tokens go in now, although a link may still inline and vectorise.
  bool is_before_lto() const;

  // For a hook that only assembly names. `ask` and `tell` do this themselves.
  void define_hook(StringRef name);

  // Frees the text. Several outputs come as a structure.
  CallInst *assemble(IRBuilder<> &builder, const asm_text &text, ArrayRef<Value *> inputs,
                     bool is_volatile) const;

  // Returns the sequence's outputs.
  SmallVector<Value *, 3> sequence(IRBuilder<> &builder, enum asm_sequence which,
                                   ArrayRef<Value *> inputs = {}, const asm_site *site = nullptr);
  Value *site(IRBuilder<> &builder, const asm_site &site);

  // `name` is as in PROF_HOOKS. The first is for hooks that return something.
  Value *ask(IRBuilder<> &builder, StringRef name, ArrayRef<Value *> arguments = {});
  void tell(IRBuilder<> &builder, StringRef name, Value *argument);

private:
  Value *call_hook(IRBuilder<> &builder, StringRef name, Type *result, ArrayRef<Value *> arguments);

  Module &module;
  std::string build;
  asm_machine machine;
  bool owns_word;
  StringSet<> defined_hooks;
  std::string assembly;
};

} // namespace prof

#endif
