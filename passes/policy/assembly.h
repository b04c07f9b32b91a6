// The machine code of tokens and of the stub, as assembly text, so that both compilers emit the
// same instructions. Every result is from malloc; like the rest of the policy, these abort the
// compiler when memory runs out.
#ifndef PROF_POLICY_ASSEMBLY_H
#define PROF_POLICY_ASSEMBLY_H

#include "abi/abi.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum asm_machine { ASM_X86_64, ASM_AARCH64 };

// How operands and escapes are written.
enum asm_compiler { ASM_LLVM, ASM_GCC };

struct asm_target {
  enum asm_machine machine;
  enum asm_compiler compiler;
  bool is_intel;     // the text goes into a file in Intel's syntax, which it must leave as it was
  const char *build; // "clang 19.1.7 -O2"
};

// Kind, symbol and file are a site's identity: an inlined copy must give the same three.
struct asm_site {
  enum prof_site_kind kind;
  const char *name, *symbol;
  const char *file; // may be null
  unsigned line;
};

// Volatile inline assembly. Every operand is a 64-bit integer in a register. Outputs come first and
// are early-clobber ("=&r"); those past the results are scratch. Inputs ("r") follow. A node is 0
// when the module is not profiled, and every sequence accepts that.
enum asm_sequence {
  ASM_ENTER,      // () -> parent: sets the token to the site's node under the current one
  ASM_ENTER_BOTH, // () -> parent, node: the same, where the node is needed again
  ASM_READ,       // () -> the token
  ASM_CHILD,      // (node) -> the site's node under it; the token is unchanged
  ASM_SET,        // (node) -> (): sets the token
  ASM_IS_FIRST,   // (parent, node) -> not 0 if the node is a true child, not folded recursion
  ASM_NOTE_FRAME, // (the caller's stack pointer) -> (): tells the site's frame size, the first time
  ASM_SITE,       // () -> the site's address, for a hook. Needs no volatility.
  // () -> an address through which the site's symbol can be called. Taking the function's own
  // would bind it at load time, so that a program could not start without a function that it never
  // calls. Needs no volatility.
  ASM_CALLEE,
  // () -> (): no code. Makes the hook `unwinding` the personality routine of the function, which
  // must have unwind tables and no personality of its own.
  ASM_PERSONALITY,
  ASM_SEQUENCES
};

struct asm_text {
  char *text;
  unsigned outputs, inputs;
  const char *const *clobbers; // static and null-terminated, in GCC's names: "cc", "x30"
};

// `site` is null for the sequences that take none.
struct asm_text asm_sequence(const struct asm_target *target, enum asm_sequence sequence,
                             const struct asm_site *site);

// File-level assembly for every instrumented object: the module's data, and the
// constructor that loads the runtime by its soname or else from `runtime_path`. Any number of
// copies may meet in one file or one link.
char *asm_stub(const struct asm_target *target, const char *runtime_path);

// File-level assembly for an object that calls this hook, given with PROF_ABI_PREFIX. Likewise.
char *asm_hook(const struct asm_target *target, const char *symbol);

#ifdef __cplusplus
}
#endif

#endif
