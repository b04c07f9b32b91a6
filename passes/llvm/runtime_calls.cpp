#include "runtime_calls.h"

#include "command_line.h"
#include "own_word.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <dlfcn.h>

namespace prof {
namespace {

// This library is PREFIX/lib/libprof/llvm-N.so, and the runtime is in PREFIX/lib.
std::string runtime_path() {
  Dl_info self;
  SmallString<256> path;
  if (!dladdr(reinterpret_cast<void *>(&runtime_path), &self) ||
      sys::fs::real_path(self.dli_fname, path))
    return PROF_RUNTIME_SONAME;
  return (sys::path::parent_path(sys::path::parent_path(path)) + "/" PROF_RUNTIME_SONAME).str();
}

// LLVM ignores a clobber that it has another name for.
StringRef register_name(StringRef gcc_name, asm_machine machine) {
  if (gcc_name == "cc" && machine == ASM_X86_64)
    return "flags";
  return gcc_name == "x30" ? "lr" : gcc_name;
}

std::string constraints_of(const asm_text &text, asm_machine machine) {
  SmallVector<std::string, 8> constraints(text.outputs, "=&r");
  constraints.append(text.inputs, "r");
  for (const char *const *clobber = text.clobbers; *clobber; clobber++)
    constraints.push_back(("~{" + register_name(*clobber, machine) + "}").str());
  return join(constraints, ",");
}

bool is_for_executable(const Module &module) {
  bool is_shared =
      module.getPICLevel() != PICLevel::NotPIC && module.getPIELevel() == PIELevel::Default;
  return !is_shared && !driver_links_library() && module.ifunc_empty() &&
         none_of(module, [](const Function &function) {
           return !function.isDeclarationForLinker() &&
                  (function.hasFnAttribute("no-builtins") ||
                   runs_too_early(function.getName().str().c_str()));
         });
}

} // namespace

bool is_host_module(const Module &module) {
  Triple triple(module.getTargetTriple());
  if (module.getModuleFlag("openmp-device") || triple.isNVPTX() || triple.isAMDGPU() ||
      triple.isSPIR() || triple.isSPIRV())
    return false;
  bool known = triple.getArch() == Triple::aarch64 ||
               (triple.getArch() == Triple::x86_64 && !triple.isX32());
  if (known && triple.isOSLinux())
    return true;
  errs() << "libprof: warning: " << module.getSourceFileName() << " is not profiled: the target "
         << triple.str() << " is not x86-64 or AArch64 Linux\n";
  return false;
}

// Clang sets this flag when it compiles for either kind.
bool is_for_lto(const Module &module) {
  return module.getModuleFlag("EnableSplitLTOUnit") != nullptr;
}

bool is_hook(const Function &function) {
  return starts_with(function.getName(), PROF_ABI_PREFIX);
}

RuntimeCalls::RuntimeCalls(Module &module, StringRef build)
    : module(module), build(build),
      machine(Triple(module.getTargetTriple()).isAArch64() ? ASM_AARCH64 : ASM_X86_64),
      owns_word(is_for_executable(module)) {}

asm_target RuntimeCalls::target() const {
  // An LTO link always uses LLVM's own assembler.
  bool is_intel = machine == ASM_X86_64 && pastes_into_intel_syntax() && !is_for_lto(module);
  return {machine, ASM_LLVM, is_intel, owns_word, is_for_lto(module), build.c_str()};
}

bool RuntimeCalls::is_before_lto() const {
  return StringRef(build).contains(PROF_BUILD_BEFORE_LTO);
}

void RuntimeCalls::define_hook(StringRef name) {
  asm_target where = target();
  if (defined_hooks.insert(name).second)
    add_assembly(asm_hook(&where, (PROF_ABI_PREFIX + name).str().c_str()));
}

void RuntimeCalls::add_stub() {
  asm_target where = target();
  add_assembly(asm_stub(&where, runtime_path().c_str()));
}

void RuntimeCalls::add_assembly(char *text) {
  assembly += MallocText(text).get();
}

// Once a module's file-level assembly has a label, ThinLTO inlines none of its functions that hold
// inline assembly into another module. So under LTO the text is the body of a function instead,
// which is never called. Equal ones share a name, and the link keeps one.
void RuntimeCalls::finish() {
  if (assembly.empty() || !is_for_lto(module)) {
    module.appendModuleInlineAsm(assembly);
    return;
  }
  std::string name = PROF_ABI_PREFIX "assembly_" + utohexstr(prof_identity(0, assembly.c_str()));
  std::string escaped;
  for (char c : assembly)
    escaped.append(c == '$' ? 2 : 1, c);
  IRBuilder<> builder(module.getContext());
  auto *type = FunctionType::get(builder.getVoidTy(), false);
  Function *holder =
      Function::createWithDefaultAttr(type, GlobalValue::WeakAnyLinkage, 0, name, &module);
  holder->setVisibility(GlobalValue::HiddenVisibility);
  holder->setDoesNotThrow();
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", holder));
  builder.CreateCall(InlineAsm::get(type, escaped, "", true));
  builder.CreateRetVoid();
  appendToCompilerUsed(module, {holder});
}

CallInst *RuntimeCalls::assemble(IRBuilder<> &builder, const asm_text &text,
                                 ArrayRef<Value *> inputs, bool is_volatile) const {
  MallocText owner(text.text);
  Type *word = builder.getInt64Ty();
  Type *result = text.outputs == 0 ? builder.getVoidTy() : word;
  if (text.outputs > 1)
    result = StructType::get(builder.getContext(), SmallVector<Type *, 3>(text.outputs, word));
  auto *type = FunctionType::get(result, SmallVector<Type *, 2>(text.inputs, word), false);
  CallInst *call = builder.CreateCall(
      InlineAsm::get(type, text.text, constraints_of(text, machine), is_volatile), inputs);
  call->setDoesNotThrow();
  // An LTO link optimises again, and should see that the program's own memory is left alone.
  call->setOnlyAccessesInaccessibleMemory();
  call->addFnAttr(Attribute::WillReturn);
  return call;
}

SmallVector<Value *, 3> RuntimeCalls::sequence(IRBuilder<> &builder, enum asm_sequence which,
                                               ArrayRef<Value *> inputs, const asm_site *site) {
  asm_target where = target();
  asm_text text = ::asm_sequence(&where, which, site);
  CallInst *call = assemble(builder, text, inputs, which != ASM_SITE && which != ASM_CALLEE);
  SmallVector<Value *, 3> outputs;
  for (unsigned i = 0; i < asm_results(which); i++)
    outputs.push_back(text.outputs == 1 ? call : builder.CreateExtractValue(call, i));
  return outputs;
}

Value *RuntimeCalls::site(IRBuilder<> &builder, const asm_site &site) {
  return sequence(builder, ASM_SITE, {}, &site)[0];
}

Value *RuntimeCalls::call_hook(IRBuilder<> &builder, StringRef name, Type *result,
                               ArrayRef<Value *> arguments) {
  define_hook(name);
  SmallVector<Type *, 2> parameters(arguments.size(), builder.getInt64Ty());
  FunctionCallee hook = module.getOrInsertFunction((PROF_ABI_PREFIX + name).str(),
                                                   FunctionType::get(result, parameters, false));
  auto *declaration = cast<Function>(hook.getCallee());
  declaration->setVisibility(GlobalValue::HiddenVisibility);
  declaration->setDoesNotThrow();
  return builder.CreateCall(hook, arguments);
}

Value *RuntimeCalls::ask(IRBuilder<> &builder, StringRef name, ArrayRef<Value *> arguments) {
  return call_hook(builder, name, builder.getInt64Ty(), arguments);
}

void RuntimeCalls::tell(IRBuilder<> &builder, StringRef name, Value *argument) {
  call_hook(builder, name, builder.getVoidTy(), argument);
}

} // namespace prof
