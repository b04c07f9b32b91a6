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
  bool owns_word;    // the code is for an executable, and never runs without thread-local storage
  bool is_lto;       // LLVM's, whose objects' section groups a linker may not merge
  const char *build; // "clang 19.1.7 -O2"
};

// Kind, symbol and file are a site's identity: an inlined copy must give the same three.
struct asm_site {
  enum prof_site_kind kind;
  const char *name, *symbol;
  const char *file; // may be null
  unsigned line;
  const struct asm_leaves *leaves; // for the sequences that are about a leaf, with its index
  int leaf;
};

// See prof_leaf.
struct asm_leaf {
  struct asm_site site; // with no name, it has no row
  const char *linker_name;
  int parent; // an index, or -1
  uint32_t id;
  uint8_t flags, marks;
  bool has_gate;
};

// Those of one function.
struct asm_leaves {
  struct asm_leaf *items;
  int count;
  uint64_t name;   // unlike that of any other function in the same file
  bool is_wrapped; // the function begins with asm_entry_gate
  unsigned lead;
  bool may_travel; // the function may yet be inlined, so its leaves stay out of its section group
};

uint64_t asm_site_identity(const struct asm_site *site);

// Volatile inline assembly. Every operand is a 64-bit integer in a register. Outputs come first and
// are early-clobber ("=&r"); those past the results are scratch. Inputs ("r") follow. A node is 0
// when its gate is closed or the module is not profiled, and every sequence but one accepts that.
enum asm_sequence {
  ASM_LEAVES,     // () -> (): no code. Defines the function's leaves and gates
  ASM_MARK,       // () -> (): writes the leaf's id to the word, or 0 if there is no leaf
  ASM_SAVE,       // () -> the word
  ASM_RESTORE,    // (word) -> (): writes that back
  ASM_GATE,       // () -> what the leaf's gate holds
  ASM_ENTER,      // () -> parent: if the gate is open, sets the token to the leaf's node under it
  ASM_ENTER_BOTH, // () -> parent, node: the same, where the node is needed again
  ASM_READ,       // () -> the token
  ASM_READ_OPEN,  // () -> the token, if the leaf's gate is open
  ASM_CHILD,      // (node) -> the site's node under it; the token is unchanged
  ASM_SET,        // (node) -> (): sets the token
  ASM_LEAVE,      // (parent) -> (): sets the token and clears the word
  // (parent, which is not 0) -> not 0 if the token is its true child. If that is folded recursion
  // instead, sets the token to the parent.
  ASM_IS_FIRST,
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

static inline unsigned asm_results(enum asm_sequence sequence) {
  bool has_none = sequence == ASM_LEAVES || sequence == ASM_MARK || sequence == ASM_SET ||
                  sequence == ASM_LEAVE || sequence == ASM_RESTORE || sequence == ASM_NOTE_FRAME ||
                  sequence == ASM_PERSONALITY;
  return has_none ? 0 : 1 + (sequence == ASM_ENTER_BOTH);
}

struct asm_text {
  char *text;
  unsigned outputs, inputs;
  const char *const *clobbers; // static and null-terminated, in GCC's names: "cc", "x30"
};

// `site` is null for the sequences that take none.
struct asm_text asm_sequence(const struct asm_target *target, enum asm_sequence sequence,
                             const struct asm_site *site);

// On x86-64, the first instructions of a function that may be wrapped. Such a function has the
// usual calling convention, with no arguments on the stack and no static chain. It does not look at
// its return address, and no other tool has a claim on its first bytes. Nothing is left to do when
// it returns, so a closed gate costs two instructions and no register.
//
// It is given as text; and as bytes, with two 32-bit fields to fill in. Each of those is the
// distance from the instruction's end to a label that ASM_LEAVES defines. The pass then defines
// `start`, at the function's first byte, and sets `lead` to the bytes that it puts before the gate.
char *asm_entry_gate(const struct asm_target *target, const struct asm_leaves *leaves);

enum { ASM_LABEL_BYTES = 48, ASM_GATE_BYTES = 13 };
struct asm_gate_bytes {
  unsigned char bytes[ASM_GATE_BYTES];
  struct {
    unsigned at, end;
    char label[ASM_LABEL_BYTES];
  } fields[2];
  char start[ASM_LABEL_BYTES];
};
struct asm_gate_bytes asm_entry_gate_bytes(const struct asm_leaves *leaves);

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
