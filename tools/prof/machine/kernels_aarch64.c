#include "machine/kernels.h"

#if defined(__aarch64__)

// Twenty-four independent chains keep four units of latency 4 busy, with room to spare.
enum { ROUNDS = 20000, CHAINS = 24 };
#define EACH_CHAIN(text)                                                                           \
  ".irp r,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23\n" text "\n.endr\n"
#define EACH_OF_8(text) ".irp r,0,1,2,3,4,5,6,7\n" text "\n.endr\n"
#define CLOBBERS                                                                                   \
  "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12", "v13", "v14",   \
      "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "cc", "memory"

#define FLOPS(name, instruction, flops_an_instruction)                                             \
  static uint64_t name(char *data, size_t bytes) {                                                 \
    (void)bytes;                                                                                   \
    uint64_t left = ROUNDS;                                                                        \
    __asm__ volatile(EACH_CHAIN("ldr q\\r, [%1]") "ldr q24, [%1]\n.p2align 4\n1:\n" EACH_CHAIN(    \
                         instruction) "subs %0, %0, 1\nb.ne 1b"                                    \
                     : "+r"(left)                                                                  \
                     : "r"(data)                                                                   \
                     : CLOBBERS);                                                                  \
    return (uint64_t)ROUNDS * CHAINS * (flops_an_instruction);                                     \
  }

FLOPS(neon_single, "fmla v\\r\\().4s, v24.4s, v24.4s", 8)
FLOPS(neon_double, "fmla v\\r\\().2d, v24.2d, v24.2d", 4)
FLOPS(scalar_single, "fmadd s\\r, s24, s24, s\\r", 2)
FLOPS(scalar_double, "fmadd d\\r, d24, d24, d\\r", 2)

#define LOAD(name, instruction, width, result)                                                     \
  static uint64_t name(char *data, size_t bytes) {                                                 \
    __asm__ volatile(".p2align 4\n1:\n" EACH_OF_8(instruction) "add %0, %0, 8*" #width             \
                                                               "\ncmp %0, %1\nb.lo 1b"             \
                     : "+&r"(data)                                                                 \
                     : "r"(data + bytes)                                                           \
                     : CLOBBERS);                                                                  \
    return result;                                                                                 \
  }

LOAD(neon_load, "ldp q\\r, q16, [%0, \\r*32]", 32, bytes)
LOAD(scalar_load, "ldr d\\r, [%0, \\r*8]", 8, bytes / 8)

// An exclusive or stands for the sum, so that no value can be slow.
static uint64_t neon_triad(char *data, size_t bytes) {
  size_t part = bytes / 3 / KERNEL_BLOCK_BYTES * KERNEL_BLOCK_BYTES;
  char *second = data + part;
  char *third = second + part;
  __asm__ volatile(".p2align 4\n1:\n" EACH_OF_8(
                       "ldp q0, q1, [%0, \\r*32]\nldp q2, q3, [%1, \\r*32]\n"
                       "eor v0.16b, v0.16b, v2.16b\neor v1.16b, v1.16b, v3.16b\n"
                       "stp q0, q1, [%2, \\r*32]") "add %0, %0, 256\nadd %1, %1, 256\nadd %2, %2, "
                                                   "256\ncmp %0, %3\nb.lo 1b"
                   : "+&r"(data), "+&r"(second), "+&r"(third)
                   : "r"(data + part)
                   : CLOBBERS);
  return 3 * part;
}

static bool has_neon(void) {
  return true;
}

const struct kernels kernel_sets[] = {{"neon",
                                       has_neon,
                                       {neon_single, neon_double},
                                       {scalar_single, scalar_double},
                                       scalar_load,
                                       neon_load,
                                       neon_triad},
                                      {0}};

#endif
