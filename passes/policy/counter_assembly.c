// Finding an array takes 13 instructions on x86-64, and counting on it one. A module that is not
// profiled counts on spare memory of its own, so that only the finding has to test for that.
#include "counter_assembly.h"

#include "machine.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MODULE PROF_ABI_PREFIX "module"
#define SPARE ".L" PROF_ABI_PREFIX "spare_array"

struct template {
  const char *text; // with operands <0> to <3>, and the fields of put_field
  unsigned outputs, inputs;
  const char *const *clobbers;
};

static const char *const x86_flags[] = {"cc", NULL};
static const char *const arm_calls[] = {"x30", "x17", "x16", "cc", NULL};
static const char *const none[] = {NULL};

#define X86_MISS                                                                                   \
  "addq $-128, %rsp\n"                                                                             \
  "leaq <table>(%rip), <0>\n"                                                                      \
  "pushq <0>\n"                                                                                    \
  "pushq <1>\n"                                                                                    \
  "call *" MODULE "+16(%rip)\n"                                                                    \
  "popq <0>\n"                                                                                     \
  "popq <0>\n"                                                                                     \
  "subq $-128, %rsp\n"

// <1> is the token and <2> the cache.
#define X86_FIND                                                                                   \
  "leaq <index>(<1>), <0>\n"                                                                       \
  "andq $<mask>, <0>\n"                                                                            \
  "movq (<2>,<0>), <0>\n"                                                                          \
  "addq <2>, <0>\n"                                                                                \
  "movabsq $<key>, <2>\n"                                                                          \
  "xorq <1>, <2>\n"                                                                                \
  "cmpq <2>, (<0>)\n"                                                                              \
  "je 2f\n" OFF_THE_TABLE("jmp", X86_MISS, "2f") "1: leaq " SPARE "(%rip), <0>\n"                  \
                                                 "2:"

static const struct template x86_64[COUNTER_ASM_SEQUENCES] = {
    [COUNTER_ASM_TABLE] = {"<data>", 0, 0, none},
    [COUNTER_ASM_FIND] = {"movq " MODULE "(%rip), <1>\n"
                          "testq <1>, <1>\n"
                          "jz 1f\n"
                          "movq %fs:<cache>(<1>), <2>\n"
                          "movq %fs:(<1>), <1>\n" X86_FIND,
                          3, 0, x86_flags},
    [COUNTER_ASM_FIND_AT] = {"testq <3>, <3>\n"
                             "jz 1f\n"
                             "movq " MODULE "(%rip), <1>\n"
                             "movq %fs:<cache>(<1>), <2>\n"
                             "movq <3>, <1>\n" X86_FIND,
                             3, 1, x86_flags},
    [COUNTER_ASM_INCREMENT] = {"addq $1, <slot>(<0>)", 0, 1, x86_flags},
    [COUNTER_ASM_ADD] = {"addq <1>, <slot>(<0>)", 0, 2, x86_flags},
};

#define ARM_OFFSET "adrp x16, " MODULE "\nldr x16, [x16, :lo12:" MODULE "]\n"
#define ARM_CACHE "mrs x17, tpidr_el0\nadd x16, x16, x17\nldr x17, [x16, #<cache>]\n"

#define ARM_MISS                                                                                   \
  "adrp x17, <table>\n"                                                                            \
  "add x17, x17, :lo12:<table>\n"                                                                  \
  "stp <1>, x17, [sp, #-16]!\n"                                                                    \
  "adrp x16, " MODULE "+16\n"                                                                      \
  "ldr x16, [x16, :lo12:" MODULE "+16]\n"                                                          \
  "blr x16\n"                                                                                      \
  "ldp x16, <0>, [sp], #16\n"

// <1> is the token and x17 the cache.
#define ARM_FIND                                                                                   \
  "movz x16, #(<key> & 0xffff)\n"                                                                  \
  "movk x16, #((<key> >> 16) & 0xffff), lsl #16\n"                                                 \
  "movk x16, #((<key> >> 32) & 0xffff), lsl #32\n"                                                 \
  "movk x16, #((<key> >> 48) & 0xffff), lsl #48\n"                                                 \
  "add <0>, <1>, x16, lsr #32\n"                                                                   \
  "and <0>, <0>, #<mask>\n"                                                                        \
  "ldr <0>, [x17, <0>]\n"                                                                          \
  "add <0>, <0>, x17\n"                                                                            \
  "eor x16, x16, <1>\n"                                                                            \
  "ldr x17, [<0>]\n"                                                                               \
  "cmp x16, x17\n"                                                                                 \
  "b.eq 2f\n" OFF_THE_TABLE("b", ARM_MISS, "2f") "1: adrp <0>, " SPARE "\n"                        \
                                                 "add <0>, <0>, :lo12:" SPARE "\n"                 \
                                                 "2:"

static const struct template aarch64[COUNTER_ASM_SEQUENCES] = {
    [COUNTER_ASM_TABLE] = {"<data>", 0, 0, none},
    [COUNTER_ASM_FIND] = {ARM_OFFSET "cbz x16, 1f\n" ARM_CACHE "ldr <1>, [x16]\n" ARM_FIND, 2, 0,
                          arm_calls},
    [COUNTER_ASM_FIND_AT] = {"cbz <2>, 1f\n" ARM_OFFSET ARM_CACHE "mov <1>, <2>\n" ARM_FIND, 2, 1,
                             arm_calls},
    [COUNTER_ASM_INCREMENT] = {"ldr <0>, [<1>, #<slot>]\nadd <0>, <0>, #1\nstr <0>, [<1>, #<slot>]",
                               1, 1, none},
    [COUNTER_ASM_ADD] = {"ldr <0>, [<1>, #<slot>]\nadd <0>, <0>, <2>\nstr <0>, [<1>, #<slot>]", 1,
                         2, none},
};

struct output {
  FILE *stream;
  const struct asm_target *target;
  const struct counter_table *table;
  int slot;
};

static uint64_t identity_of(const struct counter_table *table) {
  uint64_t identity = PROF_SITE_WEIGHTS;
  for (int slot = 0; slot < table->slot_count; slot++)
    for (int i = 0; i < PROF_COUNTERS; i++)
      identity = prof_identity(identity + (table->slots[slot].of[i] << 1), "");
  return (identity & ~UINT64_C(1)) | 2;
}

// Equal tables of one file share a copy. It is in no function's group, since others may use it.
static void put_data(const struct output *out) {
  uint64_t identity = identity_of(out->table);
  fprintf(out->stream,
          ".ifndef " SPARE "\n.pushsection .data\n.balign 8\n" SPARE ": .zero %d\n.popsection\n"
          ".endif\n",
          PROF_COUNTER_SLOTS_OFFSET + (8 * PROF_MOST_SLOTS));
  fprintf(out->stream, ".ifndef .L" PROF_ABI_PREFIX "%" PRIx64 "\n", identity);
  fputs(".pushsection .rodata.libprof_weights,\"a\",@progbits\n.balign 4\n", out->stream);
  fprintf(out->stream, ".L" PROF_ABI_PREFIX "%" PRIx64 ": .long %" PRIu32 ",%" PRIu32 ",0,0,0,0,%d",
          identity, (uint32_t)identity, (uint32_t)(identity >> 32),
          out->table->slot_count << 8 | PROF_SITE_WEIGHTS);
  for (int slot = 0; slot < out->table->slot_count; slot++)
    for (int i = 0; i < PROF_COUNTERS; i++)
      fprintf(out->stream, ",%" PRIu64, out->table->slots[slot].of[i]);
  fputs("\n.popsection\n.endif", out->stream);
}

static void put_field(const struct output *out, const char *field) {
  if (isdigit((unsigned char)*field))
    fprintf(out->stream, "%s%c", operand_prefix(out->target), *field);
  else if (strncmp(field, "slot", 4) == 0)
    fprintf(out->stream, "%d", PROF_COUNTER_SLOTS_OFFSET + (8 * out->slot));
  else if (strncmp(field, "cache", 5) == 0)
    fprintf(out->stream, "%d", PROF_COUNTER_CACHE_OFFSET);
  else if (strncmp(field, "mask", 4) == 0)
    fprintf(out->stream, "%d", PROF_COUNTER_CACHE_MASK);
  else if (strncmp(field, "index", 5) == 0)
    fprintf(out->stream, "%" PRId32, (int32_t)(identity_of(out->table) >> 32));
  else if (strncmp(field, "key", 3) == 0)
    fprintf(out->stream, "0x%" PRIx64, identity_of(out->table));
  else if (strncmp(field, "table", 5) == 0)
    fprintf(out->stream, ".L" PROF_ABI_PREFIX "%" PRIx64, identity_of(out->table));
  else
    put_data(out);
}

struct asm_text counter_sequence(const struct asm_target *target, enum counter_sequence sequence,
                                 const struct counter_table *table, int slot) {
  const struct template *form = &(target->machine == ASM_X86_64 ? x86_64 : aarch64)[sequence];
  struct asm_text result = {NULL, form->outputs, form->inputs, form->clobbers};
  size_t size;
  struct output out = {open_memstream(&result.text, &size), target, table, slot};
  if (!out.stream)
    abort();
  fputs(target->is_intel ? ".att_syntax\n" : "", out.stream);
  for (const char *at = form->text; *at; at++) {
    if (*at == '<') {
      put_field(&out, at + 1);
      at = strchr(at, '>');
      continue;
    }
    if (*at == (target->compiler == ASM_LLVM ? '$' : '%'))
      fputc(*at, out.stream);
    fputc(*at, out.stream);
  }
  fputs(target->is_intel ? "\n.intel_syntax noprefix\n" : "", out.stream);
  if (fclose(out.stream) != 0)
    abort();
  return result;
}

// Of the sequences that name the module, those with a site of their own are ASM_CHILD and
// ASM_NOTE_FRAME, which alone has a variable. ASM_IS_FIRST alone reads a node's parent.
enum counter_token_use counter_token_use_of(const char *text, unsigned inputs) {
  if (!strstr(text, MODULE) || strstr(text, NOTED_SECTION) || strstr(text, ".ifndef") ||
      strstr(text, MODULE "+40") || strstr(text, ", 8(") || strstr(text, ", #8]"))
    return COUNTER_TOKEN_UNTOUCHED;
  if (strstr(text, MODULE "+24"))
    return COUNTER_TOKEN_ENTER;
  if (strstr(text, ".pushsection"))
    return COUNTER_TOKEN_CHILD;
  return inputs ? COUNTER_TOKEN_SET : COUNTER_TOKEN_UNTOUCHED;
}
