// One processor's assembly, as templates for assembly.c to fill in.
//
// <0>, <1>... are operands, and <k0> or <w0> the low half of one. <module> is the module's symbol,
// <site> emits the site as the local label 2, <key> is its key, and <slot> and <second_slot> are
// the offsets of its slots. <id> and <gate> are those of its leaf, and <word> is the leaf word of
// an executable. The stub has a few more, which assembly.c lists.
#ifndef PROF_POLICY_MACHINE_H
#define PROF_POLICY_MACHINE_H

#include "assembly.h"

// A zeroed byte for one copy of a sequence, as the local label 8. Nothing of ours is in .bss, most
// of which is beyond the reach of a relative address in the large code model.
#define NOTED_SECTION ".pushsection .data.libprof"
#define NOTED_FLAG NOTED_SECTION ",\"aw?\",@progbits\n8: .zero 1\n.popsection\n"

// The encoding is a relative address of 32 bits.
#define SET_PERSONALITY ".cfi_personality 0x1b, " PROF_ABI_PREFIX "unwinding"

// Runs `code`, which moves the stack pointer, and goes on at the label `then`. The compiler's
// unwind table knows nothing of that move, and would crash an unwinder called from a signal
// handler. So the code lies after the section's functions, where no table applies and a backtrace
// just ends.
#define OFF_THE_TABLE(jump, code, then)                                                            \
  jump " 9f\n.subsection 1\n9: " code jump " " then "\n.subsection 0\n"

// Goes to the label 9 if `branch` says so, runs `code` there, and comes back.
#define IF_OPEN(branch, code, jump)                                                                \
  branch "\n1:\n.subsection 1\n9: " code jump " 1b\n.subsection 0\n"

struct machine_sequence {
  const char *text;
  unsigned outputs, inputs;
  const char *const *clobbers;
};

struct machine {
  struct machine_sequence sequences[ASM_SEQUENCES];
  struct machine_sequence own_word[ASM_RESTORE + 1]; // in their place, for a target that owns it

  const char *wrap; // where an entry gate leads: <wrapper>, for the leaf <first>
  const char *const *wrap_clobbers;

  const char *keep;       // a relocation that only keeps the leaves from being collected
  const char *offer_word; // the body of a constructor: module.word_offset = that of <word>
  const char *destructor; // its body: the hook `detach`, with <local>leaves
  const char *skip_null;  // in a hook, goes to its label 1 if the first argument is 0

  // The body of a hook: jumps to the entry at <offset> of the module's hooks, or returns <idle>.
  const char *hook;

  // The body of the constructor. In C it would be:
  //
  //   if (module.hooks) return;
  //   attach = libprof_attach;                       // weak: linked in, or already global
  //   if (!attach && dlsym) {
  //     if (getauxval(AT_SECURE)) return;            // never load code into a privileged program
  //     open = dlsym(RTLD_DEFAULT, "dlmopen");       // naming it makes static links warn
  //     // One runtime for the process: in the first namespace, and by its soname if possible.
  //     runtime = open(LM_ID_BASE, soname) ?: open(LM_ID_BASE, path);
  //     attach = dlsym(runtime, "libprof_attach");   // errno and dlerror() are left as they were
  //   }
  //   if (attach) libprof_module_calls = attach(version, hook_bytes, modules, modules_end, build,
  //                                              leaves);
  //   else if (!libprof_said_missing++) write(2, message);
  //
  // Every libc symbol is weak, so that the stub links wherever the plain object did.
  const char *constructor;
};

extern const struct machine machine_x86_64, machine_aarch64;

// What goes before an operand's number. GCC under -masm=intel prints registers without their %.
static inline const char *operand_prefix(const struct asm_target *target) {
  if (target->compiler == ASM_LLVM)
    return "$";
  return target->is_intel ? "%%%" : "%";
}

#endif
