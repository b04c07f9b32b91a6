// What the passes know of Halide's output, as bitcode or as C.
#ifndef PROF_LLVM_HALIDE_H
#define PROF_LLVM_HALIDE_H

#include "runtime_calls.h"

#include <llvm/ADT/StringSet.h>

namespace prof {

// Part of the runtime that Halide links into its bitcode. That is left as it is, like any library.
bool is_halide_runtime(const Function &function);

// The Func whose loop a block of bitcode is named after, or nothing. Clang keeps such names only
// under -fno-discard-value-names.
StringRef halide_func_of(const BasicBlock &block);

// The Funcs that have such loops; and the one of them whose buffer is allocated here, or nothing.
StringSet<> halide_funcs(const Module &module);
StringRef halide_func_allocated_by(const Instruction &instruction, const StringSet<> &funcs);

// The module's source file. Halide's bitcode claims to be from a file of Halide's runtime, and is
// named as it was given to the compiler.
StringRef source_file_of(const Module &module);

// Visible to other modules, and with a parameter that points to a halide_buffer_t.
bool is_halide_entry(const Function &function);

// Declares a bounds query if one of the function's buffers has no memory on host or device.
void add_halide_queries(IRBuilder<> &builder, RuntimeCalls &runtime);

} // namespace prof

#endif
