// Tokens and the stub for x86-64. A mark is one instruction, or three in a shared library. A
// closed gate costs two before a prologue, and elsewhere three on entry and two on leaving.
#include "machine.h"

#define TRY_SLOT(slot, parent, child)                                                              \
  "movq " slot "(" parent "), " child "\ncmpl $<key>, (" child ")\nje 1f\n"

// Steps over the red zone, so leaf functions stay leaves.
#define CALL_MISS(first, site)                                                                     \
  "addq $-128, %rsp\n"                                                                             \
  "leaq 2f(%rip), " site "\n"                                                                      \
  "pushq " site "\n"                                                                               \
  "pushq " first "\n"                                                                              \
  "call *<module>+16(%rip)\n"
#define TAKE_ANSWER(updated, child) "popq " updated "\npopq " child "\nsubq $-128, %rsp\n"

// Goes to the label 1 with the site's child of `parent` in `child`. After a miss, the parent's
// replacement is in `updated`.
#define FIND_CHILD(parent, child, updated)                                                         \
  TRY_SLOT("<slot>", parent, child)                                                                \
  TRY_SLOT("<second_slot>", parent, child)                                                         \
  OFF_THE_TABLE("jmp", CALL_MISS(parent, child) TAKE_ANSWER(updated, child), "1f") "<site>"

// Goes to the runtime, with `node` on the stack, if that is not 0.
#define CALL_IF(node, code)                                                                        \
  IF_OPEN("testq " node ", " node "\njnz 9f",                                                      \
          "addq $-128, %rsp\npushq " node "\n" code "subq $-128, %rsp\n", "jmp")
#define LOAD_GATE "movq <gate>(%rip), <0>\n"
#define ENTER(take_child)                                                                          \
  CALL_IF("<0>", "pushq <0>\ncall *<module>+24(%rip)\npopq <0>\n" take_child)

#define TELL_FRAME OFF_THE_TABLE("jmp", CALL_MISS("<0>", "<1>") "addq $144, %rsp\n", "1f")

static const char *const flags[] = {"cc", NULL};
static const char *const counter[] = {"rcx", NULL};
static const char *const last[] = {"rcx", "memory", NULL}; // so that no load is put after it

const struct machine machine_x86_64 = {
    .sequences =
        {
            [ASM_LEAVES] = {"<leaves>", 0, 0, flags + 1},
            [ASM_MARK] = {"movq <module>+40(%rip), %rcx\n"
                          "jrcxz 1f\n"
                          "movl $<id>, %fs:(%rcx)\n"
                          "1:",
                          0, 0, counter},
            [ASM_SAVE] = {"movq <module>+40(%rip), <0>\nmovl %fs:(<0>), <k0>", 1, 0, flags + 1},
            [ASM_RESTORE] = {"movq <module>+40(%rip), %rcx\n"
                             "jrcxz 1f\n"
                             "movl <k0>, %fs:(%rcx)\n"
                             "1:",
                             0, 1, last},
            [ASM_GATE] = {LOAD_GATE, 1, 0, flags + 1},
            [ASM_ENTER] = {LOAD_GATE ENTER("addq $8, %rsp\n"), 1, 0, flags},
            [ASM_ENTER_BOTH] = {LOAD_GATE "movq <0>, <1>\n" ENTER("popq <1>\n"), 2, 0, flags},
            [ASM_READ] = {"movq <module>(%rip), <0>\n"
                          "testq <0>, <0>\n"
                          "jz 1f\n"
                          "movq %fs:(<0>), <0>\n"
                          "1:",
                          1, 0, flags},
            [ASM_READ_OPEN] = {LOAD_GATE IF_OPEN("testq <0>, <0>\njnz 9f",
                                                 "movq <module>(%rip), <0>\nmovq %fs:(<0>), <0>\n",
                                                 "jmp"),
                               1, 0, flags},
            [ASM_CHILD] = {"movq <1>, <0>\n"
                           "testq <0>, <0>\n"
                           "jz 1f\n" FIND_CHILD("<1>", "<0>", "<0>") "1:",
                           1, 1, flags},
            [ASM_SET] = {"testq <1>, <1>\n"
                         "jz 1f\n"
                         "movq <module>(%rip), <0>\n"
                         "movq <1>, %fs:(<0>)\n"
                         "1:",
                         1, 1, flags},
            [ASM_LEAVE] = {CALL_IF("<0>", "call *<module>+32(%rip)\npopq <0>\n"), 0, 1, flags},
            [ASM_IS_FIRST] = {"movq <module>(%rip), <1>\n"
                              "movq %fs:(<1>), <0>\n"
                              "cmpq <2>, 8(<0>)\n"
                              "je 1f\n"
                              "movq <2>, %fs:(<1>)\n"
                              "xorq <0>, <0>\n"
                              "1:",
                              2, 1, flags},
            [ASM_NOTE_FRAME] = {"cmpb $0, 8f(%rip)\n"
                                "jne 1f\n"
                                "cmpq $0, <module>(%rip)\n"
                                "je 1f\n"
                                "movb $1, 8f(%rip)\n"
                                "leaq 1(<2>), <0>\n"
                                "subq %rsp, <0>\n" TELL_FRAME "<site>" NOTED_FLAG "1:",
                                2, 1, flags},
            [ASM_SITE] = {"leaq 2f(%rip), <0>\n<site>", 1, 0, flags + 1},
            [ASM_CALLEE] = {"leaq <symbol>@PLT(%rip), <0>", 1, 0, flags + 1},
            [ASM_PERSONALITY] = {SET_PERSONALITY, 0, 0, flags + 1},
        },

    .own_word = {[ASM_MARK] = {"movl $<id>, %fs:<word>@tpoff", 0, 0, flags + 1},
                 [ASM_SAVE] = {"movl %fs:<word>@tpoff, <k0>", 1, 0, flags + 1},
                 [ASM_RESTORE] = {"movl <k0>, %fs:<word>@tpoff", 0, 1, last + 1}},

    .wrap = ".subsection 1\n"
            "<wrapper>: leaq <first>(%rip), %r11\n"
            "leaq <start>+<gate_end>(%rip), %r10\n"
            "jmp *<module>+48(%rip)\n"
            ".subsection 0\n",
    .wrap_clobbers = (const char *const[]){"rax", "r10", "r11", "cc", NULL},

    .keep = "R_X86_64_NONE",
    .offer_word = "endbr64\n"
                  "movq $<word>@tpoff, %rax\n"
                  "movq %rax, <module>+40(%rip)\n"
                  "ret\n",
    .destructor = "endbr64\n"
                  "leaq <local>leaves(%rip), %rdi\n"
                  "jmp " PROF_ABI_PREFIX "detach\n",
    .skip_null = "testq %rdi, %rdi\njz 1f\n",
    .hook = "endbr64\n<skip_null>"
            "movq <module>+8(%rip), %rax\n"
            "testq %rax, %rax\n"
            "jz 1f\n"
            "jmp *<offset>(%rax)\n"
            "1: movl $<idle>, %eax\n"
            "ret\n",

    // rbx: dlmopen, then attach. r12: the address of errno. r13: its value.
    .constructor = "endbr64\n"
                   "pushq %rbx\n"
                   "pushq %r12\n"
                   "pushq %r13\n"
                   "cmpq $0, <module>+8(%rip)\n"
                   "jne 9f\n"
                   "movq libprof_attach@GOTPCREL(%rip), %rbx\n"
                   "testq %rbx, %rbx\n"
                   "jnz 7f\n"
                   ".irp needed, dlsym, dlerror, getauxval, __errno_location\n"
                   "movq \\needed@GOTPCREL(%rip), %rax\n"
                   "testq %rax, %rax\n"
                   "jz 8f\n"
                   ".endr\n"
                   "call *%rax\n"
                   "movq %rax, %r12\n"
                   "movl (%rax), %r13d\n"
                   "movl $23, %edi\n"
                   "call *getauxval@GOTPCREL(%rip)\n"
                   "testq %rax, %rax\n"
                   "jnz 9f\n"
                   "xorl %edi, %edi\n"
                   "leaq <local>dlmopen(%rip), %rsi\n"
                   "call *dlsym@GOTPCREL(%rip)\n"
                   "movq %rax, %rbx\n"
                   "testq %rax, %rax\n"
                   "jz 6f\n"
                   ".irp name, soname, path\n"
                   "xorl %edi, %edi\n"
                   "leaq <local>\\name(%rip), %rsi\n"
                   "movl $2, %edx\n"
                   "call *%rbx\n"
                   "testq %rax, %rax\n"
                   "jnz 5f\n"
                   ".endr\n"
                   "xorl %ebx, %ebx\n"
                   "jmp 6f\n"
                   "5: movq %rax, %rdi\n"
                   "leaq <local>attach(%rip), %rsi\n"
                   "call *dlsym@GOTPCREL(%rip)\n"
                   "movq %rax, %rbx\n"
                   "6: call *dlerror@GOTPCREL(%rip)\n"
                   "movl %r13d, (%r12)\n"
                   "testq %rbx, %rbx\n"
                   "jz 8f\n"
                   "7: movl $<version>, %edi\n"
                   "movl $<hook_bytes>, %esi\n"
                   "leaq __start_<modules>(%rip), %rdx\n"
                   "leaq __stop_<modules>(%rip), %rcx\n"
                   "leaq <local>build(%rip), %r8\n"
                   "leaq <local>leaves(%rip), %r9\n"
                   "call *%rbx\n"
                   "testq %rax, %rax\n"
                   "jz 9f\n"
                   "movq %rax, libprof_module_calls(%rip)\n"
                   "jmp 9f\n"
                   "8: movq libprof_said_missing@GOTPCREL(%rip), %rax\n"
                   "btsq $0, (%rax)\n"
                   "jc 9f\n"
                   "movl $1, %eax\n"
                   "movl $2, %edi\n"
                   "leaq <local>message(%rip), %rsi\n"
                   "movl $<message_bytes>, %edx\n"
                   "syscall\n"
                   "9: popq %r13\n"
                   "popq %r12\n"
                   "popq %rbx\n"
                   "ret\n",
};
