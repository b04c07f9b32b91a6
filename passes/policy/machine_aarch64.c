// Tokens and the stub for AArch64. A node is read through the pointer that was just loaded, so
// the address dependency orders it and no barrier is needed.
#include "machine.h"

#define LOAD_OFFSET(to) "adrp " to ", <module>\nldr " to ", [" to ", :lo12:<module>]\n"
#define ADDRESS(to, name) "adrp " to ", " name "\nadd " to ", " to ", :lo12:" name "\n"

#define CALL_MISS(first)                                                                           \
  ADDRESS("x17", "2f")                                                                             \
  "stp " first ", x17, [sp, #-16]!\n"                                                              \
  "adrp x16, <module>+16\n"                                                                        \
  "ldr x16, [x16, :lo12:<module>+16]\n"                                                            \
  "blr x16\n"
#define ASK_FOR_CHILD(parent, child, updated)                                                      \
  OFF_THE_TABLE("b", CALL_MISS(parent) "ldp " updated ", " child ", [sp], #16\n", "1f")

// `child` = the site's child of `parent`. After a miss, the parent's replacement is in `updated`.
#define FIND_CHILD(parent, child, updated)                                                         \
  "ldr " child ", [" parent ", #<slot>]\n"                                                         \
  "ldr w16, [" child "]\n"                                                                         \
  "movz w17, #((<key>) & 0xffff)\n"                                                                \
  "movk w17, #(((<key>) >> 16) & 0xffff), lsl #16\n"                                               \
  "cmp w16, w17\n"                                                                                 \
  "b.eq 1f\n"                                                                                      \
  "ldr " child ", [" parent ", #<second_slot>]\n"                                                  \
  "ldr w16, [" child "]\n"                                                                         \
  "cmp w16, w17\n"                                                                                 \
  "b.eq 1f\n" ASK_FOR_CHILD(parent, child, updated) "<site>1:\n"

// Goes to the runtime, with `node` on the stack, if that is not 0. The code is beyond cbnz's reach.
#define CALL_IF(node, entry, after)                                                                \
  IF_OPEN("cbz " node ", 1f\nb 9f",                                                                \
          "stp " node ", " node ", [sp, #-16]!\n"                                                  \
          "adrp x16, <module>+" entry "\n"                                                         \
          "ldr x16, [x16, :lo12:<module>+" entry "]\n"                                             \
          "blr x16\n" after,                                                                       \
          "b")
#define LOAD_GATE "adrp <0>, <gate>\nldr <0>, [<0>, :lo12:<gate>]\n"
#define FIND_WORD                                                                                  \
  "adrp x16, <module>+40\n"                                                                        \
  "ldr x16, [x16, :lo12:<module>+40]\n"                                                            \
  "cbz x16, 1f\n"                                                                                  \
  "mrs x17, tpidr_el0\n"                                                                           \
  "add x16, x16, x17\n"
#define FIND_OWN_WORD                                                                              \
  "mrs x16, tpidr_el0\n"                                                                           \
  "add x16, x16, #:tprel_hi12:<word>, lsl #12\n"                                                   \
  "add x16, x16, #:tprel_lo12_nc:<word>\n"
#define LOAD_ID "movz w17, #((<id>) & 0xffff)\nmovk w17, #(((<id>) >> 16) & 0xffff), lsl #16\n"

#define FROM_GOT(to, name) "adrp " to ", :got:" name "\nldr " to ", [" to ", :got_lo12:" name "]\n"
#define CALL(name) FROM_GOT("x16", name) "blr x16\n"

static const char *const calls[] = {"x30", "x17", "x16", "cc", NULL};
static const char *const both_scratch[] = {"x17", "x16", NULL};
static const char *const last[] = {"x17", "x16", "memory", NULL}; // no load is put after it
static const char *const scratch[] = {"x16", NULL};
static const char *const flags[] = {"cc", NULL};

// clang-format off
const struct machine machine_aarch64 = {
    .sequences = {
        [ASM_LEAVES] = {"<leaves>", 0, 0, flags + 1},
        [ASM_MARK] = {FIND_WORD LOAD_ID "str w17, [x16]\n1:", 0, 0, both_scratch},
        [ASM_SAVE] = {FIND_WORD "ldr <w0>, [x16]\n1:", 1, 0, both_scratch},
        [ASM_RESTORE] = {FIND_WORD "str <w0>, [x16]\n1:", 0, 1, last},
        [ASM_GATE] = {LOAD_GATE, 1, 0, flags + 1},
        [ASM_ENTER] = {LOAD_GATE CALL_IF("<0>", "24", "ldr <0>, [sp], #16\n"), 1, 0, calls},
        [ASM_ENTER_BOTH] = {LOAD_GATE
                            "mov <1>, <0>\n"
                            CALL_IF("<0>", "24", "ldp <0>, <1>, [sp], #16\n"), 2, 0, calls},
        [ASM_READ] = {LOAD_OFFSET("<0>")
                      "cbz <0>, 1f\n"
                      "mrs x16, tpidr_el0\n"
                      "ldr <0>, [x16, <0>]\n"
                      "1:", 1, 0, scratch},
        [ASM_CHILD] = {"mov <0>, xzr\n"
                       "cbz <1>, 1f\n"
                       FIND_CHILD("<1>", "<0>", "x16"), 1, 1, calls},
        [ASM_SET] = {"cbz <1>, 1f\n"
                     LOAD_OFFSET("<0>")
                     "mrs x16, tpidr_el0\n"
                     "str <1>, [x16, <0>]\n"
                     "1:", 1, 1, scratch},
        [ASM_LEAVE] = {CALL_IF("<0>", "32", "add sp, sp, #16\n"), 0, 1, calls},
        [ASM_IS_FIRST] = {LOAD_OFFSET("x17")
                          "mrs x16, tpidr_el0\n"
                          "ldr <0>, [x16, x17]\n"
                          "ldr <0>, [<0>, #8]\n"
                          "cmp <0>, <1>\n"
                          "cset <0>, eq\n"
                          "b.eq 1f\n"
                          "str <1>, [x16, x17]\n"
                          "1:", 1, 1, calls + 1},
        [ASM_NOTE_FRAME] = {"adrp x17, 8f\n"
                            "ldrb w16, [x17, :lo12:8f]\n"
                            "cbnz w16, 1f\n"
                            LOAD_OFFSET("x16")
                            "cbz x16, 1f\n"
                            "mov w16, #1\n"
                            "strb w16, [x17, :lo12:8f]\n"
                            "mov x16, sp\n"
                            "sub <0>, <1>, x16\n"
                            "add <0>, <0>, #1\n"
                            OFF_THE_TABLE("b", CALL_MISS("<0>") "add sp, sp, #16\n", "1f")
                            "<site>" NOTED_FLAG "1:", 1, 1, calls},
        [ASM_SITE] = {ADDRESS("<0>", "2f") "<site>", 1, 0, flags + 1},
        // No relocation gives the address of a PLT entry, so this is that of a branch to it.
        [ASM_CALLEE] = {ADDRESS("<0>", "9f")
                        ".subsection 1\n"
                        "9: hint 34\n"
                        "b <symbol>\n"
                        ".subsection 0", 1, 0, flags + 1},
        [ASM_PERSONALITY] = {SET_PERSONALITY, 0, 0, flags + 1},
    },

    .own_word = {
        [ASM_MARK] = {FIND_OWN_WORD LOAD_ID "str w17, [x16]", 0, 0, both_scratch},
        [ASM_SAVE] = {FIND_OWN_WORD "ldr <w0>, [x16]", 1, 0, scratch},
        [ASM_RESTORE] = {FIND_OWN_WORD "str <w0>, [x16]", 0, 1, last},
    },

    .keep = "R_AARCH64_NONE",
    .offer_word = "hint 34\n"
                  "movz x0, #:tprel_g1:<word>\n"
                  "movk x0, #:tprel_g0_nc:<word>\n"
                  "adrp x1, <module>+40\n"
                  "str x0, [x1, :lo12:<module>+40]\n"
                  "ret\n",
    .destructor = "hint 34\n"
                  ADDRESS("x0", "<local>leaves")
                  "b " PROF_ABI_PREFIX "detach\n",
    .skip_null = "cbz x0, 1f\n",
    .hook = "hint 34\n" // bti c
            "<skip_null>"
            "adrp x16, <module>+8\n"
            "ldr x16, [x16, :lo12:<module>+8]\n"
            "cbz x16, 1f\n"
            "ldr x16, [x16, #<offset>]\n"
            "br x16\n"
            "1: mov x0, #<idle>\n"
            "ret\n",

    // x19: dlmopen, then attach. x20: the address of errno. x21: its value.
    .constructor = "hint 34\n"
                   "stp x29, x30, [sp, #-48]!\n"
                   "mov x29, sp\n"
                   "stp x19, x20, [sp, #16]\n"
                   "str x21, [sp, #32]\n"
                   "adrp x0, <module>+8\n"
                   "ldr x0, [x0, :lo12:<module>+8]\n"
                   "cbnz x0, 9f\n"
                   FROM_GOT("x19", "libprof_attach")
                   "cbnz x19, 7f\n"
                   ".irp needed, dlsym, dlerror, getauxval, __errno_location\n"
                   FROM_GOT("x16", "\\needed")
                   "cbz x16, 8f\n"
                   ".endr\n"
                   "blr x16\n"
                   "mov x20, x0\n"
                   "ldr w21, [x0]\n"
                   "mov x0, #23\n"
                   CALL("getauxval")
                   "cbnz x0, 9f\n"
                   ADDRESS("x1", "<local>dlmopen")
                   CALL("dlsym")
                   "mov x19, x0\n"
                   "cbz x0, 6f\n"
                   ".irp name, soname, path\n"
                   "mov x0, xzr\n"
                   ADDRESS("x1", "<local>\\name")
                   "mov w2, #2\n"
                   "blr x19\n"
                   "cbnz x0, 5f\n"
                   ".endr\n"
                   "mov x19, xzr\n"
                   "b 6f\n"
                   "5:\n"
                   ADDRESS("x1", "<local>attach")
                   CALL("dlsym")
                   "mov x19, x0\n"
                   "6:\n"
                   CALL("dlerror")
                   "str w21, [x20]\n"
                   "cbz x19, 8f\n"
                   "7: mov w0, #<version>\n"
                   "mov w1, #<hook_bytes>\n"
                   ADDRESS("x2", "__start_<modules>")
                   ADDRESS("x3", "__stop_<modules>")
                   ADDRESS("x4", "<local>build")
                   ADDRESS("x5", "<local>leaves")
                   "blr x19\n"
                   "cbz x0, 9f\n"
                   "adrp x1, libprof_module_calls\n"
                   "str x0, [x1, :lo12:libprof_module_calls]\n"
                   "b 9f\n"
                   "8:\n"
                   FROM_GOT("x0", "libprof_said_missing")
                   "ldr x1, [x0]\n"
                   "cbnz x1, 9f\n"
                   "str x0, [x0]\n"
                   "mov x0, #2\n"
                   ADDRESS("x1", "<local>message")
                   "mov x2, #<message_bytes>\n"
                   "mov x8, #64\n"
                   "svc #0\n"
                   "9: ldr x21, [sp, #32]\n"
                   "ldp x19, x20, [sp, #16]\n"
                   "ldp x29, x30, [sp], #48\n"
                   "ret\n",
};
// clang-format on
