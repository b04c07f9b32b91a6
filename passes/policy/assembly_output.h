// What the parts that write assembly share.
#ifndef PROF_POLICY_ASSEMBLY_OUTPUT_H
#define PROF_POLICY_ASSEMBLY_OUTPUT_H

#include <stdio.h>

#include "machine.h"

#define MODULE PROF_ABI_PREFIX "module"
#define MODULES PROF_ABI_PREFIX "modules"
#define LEAVES PROF_ABI_PREFIX "leaves"
#define WORD PROF_ABI_PREFIX "word"
#define LOCAL ".L" PROF_ABI_PREFIX

struct output {
  const struct asm_target *target;
  FILE *stream;
  char *text;
  size_t size;
  bool has_operands; // so % or $ must be escaped
  const struct asm_site *site;
  size_t hook_offset;
};

static inline const struct machine *machine_of(const struct asm_target *target) {
  return target->machine == ASM_X86_64 ? &machine_x86_64 : &machine_aarch64;
}

// assembly.c
void open_output(struct output *out);
char *close_output(struct output *out);
void put_template(const struct output *out, const char *text);

// assembly_data.c. `what` is 's' for the leaf's site, 'g' for its gate, 'l' for itself, 'w' for
// where its entry gate leads and 'b' for its function's first byte.
void put_string(FILE *stream, const char *text);
void put_site(const struct output *out, const struct asm_site *site, const char *flag,
              const char *label);
const char *leaf_label(const struct asm_leaves *leaves, int leaf, char what,
                       char label[ASM_LABEL_BYTES]);
void put_leaves(const struct output *out);

// assembly_stub.c
extern const char missing_message[];
void put_own_word(const struct output *out);

#endif
