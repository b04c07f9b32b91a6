#include "machine/kernels.h"

#if defined(__x86_64__)

// Fourteen independent chains keep two units of latency 5 busy, with room to spare.
enum { ROUNDS = 20000, CHAINS = 14 };
#define EACH_CHAIN(text) ".irp r,0,1,2,3,4,5,6,7,8,9,10,11,12,13\n" text "\n.endr\n"
#define EACH_PAIR(first, second)                                                                   \
  ".irp r,0,1,2,3,4,5,6\n" first "\n.endr\n.irp r,7,8,9,10,11,12,13\n" second "\n.endr\n"
#define EACH_OF_8(text) ".irp r,0,1,2,3,4,5,6,7\n" text "\n.endr\n"
#define CLOBBERS                                                                                   \
  "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",         \
      "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "cc", "memory"

// The forms of a step, on registers `v` with instructions that end in `t`.
#define FUSED(v, t) EACH_CHAIN("vfmadd231" t " %%" v "14, %%" v "15, %%" v "\\r")
#define APART(v, t)                                                                                \
  EACH_PAIR("vmul" t " %%" v "15, %%" v "\\r, %%" v "\\r",                                         \
            "vadd" t " %%" v "15, %%" v "\\r, %%" v "\\r")
#define LEGACY(v, t) EACH_PAIR("mul" t " %%" v "15, %%" v "\\r", "add" t " %%" v "15, %%" v "\\r")

// `move` loads a register, and `last` ends the use of them.
#define FLOPS(name, move, v, step, flops_an_instruction, last)                                     \
  static uint64_t name(char *data, size_t bytes) {                                                 \
    (void)bytes;                                                                                   \
    uint64_t left = ROUNDS;                                                                        \
    __asm__ volatile(EACH_CHAIN(move " (%1), %%" v "\\r") move                                     \
                     " (%1), %%" v "14\n" move " (%1), %%" v "15\n.p2align 5\n1:\n" step           \
                     "dec %0\njnz 1b\n" last                                                       \
                     : "+r"(left)                                                                  \
                     : "r"(data)                                                                   \
                     : CLOBBERS);                                                                  \
    return (uint64_t)ROUNDS * CHAINS * (flops_an_instruction);                                     \
  }

#define LOAD(name, move, v, width, result, last)                                                   \
  static uint64_t name(char *data, size_t bytes) {                                                 \
    __asm__ volatile(".p2align 5\n1:\n" EACH_OF_8(move " \\r*" #width "(%0), %%" v                 \
                                                       "\\r") "add $8*" #width                     \
                                                              ", %0\ncmp %1, %0\njb 1b\n" last     \
                     : "+&r"(data)                                                                 \
                     : "r"(data + bytes)                                                           \
                     : CLOBBERS);                                                                  \
    return result;                                                                                 \
  }

// An exclusive or stands for the sum, so that no value can be slow.
#define TRIAD(name, move, v, width, sum, last)                                                     \
  static uint64_t name(char *data, size_t bytes) {                                                 \
    size_t part = bytes / 3 / KERNEL_BLOCK_BYTES * KERNEL_BLOCK_BYTES;                             \
    char *second = data + part;                                                                    \
    char *third = second + part;                                                                   \
    __asm__ volatile(".p2align 5\n1:\n" EACH_OF_8(                                                 \
                         move " \\r*" #width "(%0), %%" v "\\r\n" sum "\n" move " %%" v            \
                              "\\r, \\r*" #width "(%2)") ".irp p,%0,%1,%2\nadd $8*" #width         \
                                                         ", \\p\n.endr\ncmp %3, %0\njb 1b\n" last  \
                     : "+&r"(data), "+&r"(second), "+&r"(third)                                    \
                     : "r"(data + part)                                                            \
                     : CLOBBERS);                                                                  \
    return 3 * part;                                                                               \
  }

#define VEX_END "vzeroupper\n"

FLOPS(avx512_single, "vmovaps", "zmm", FUSED("zmm", "ps"), 32, VEX_END)
FLOPS(avx512_double, "vmovaps", "zmm", FUSED("zmm", "pd"), 16, VEX_END)
FLOPS(avx2_single, "vmovaps", "ymm", FUSED("ymm", "ps"), 16, VEX_END)
FLOPS(avx2_double, "vmovaps", "ymm", FUSED("ymm", "pd"), 8, VEX_END)
FLOPS(fused_single, "vmovaps", "xmm", FUSED("xmm", "ss"), 2, VEX_END)
FLOPS(fused_double, "vmovaps", "xmm", FUSED("xmm", "sd"), 2, VEX_END)
FLOPS(avx_single, "vmovaps", "ymm", APART("ymm", "ps"), 8, VEX_END)
FLOPS(avx_double, "vmovaps", "ymm", APART("ymm", "pd"), 4, VEX_END)
FLOPS(sse2_single, "movaps", "xmm", LEGACY("xmm", "ps"), 4, "")
FLOPS(sse2_double, "movaps", "xmm", LEGACY("xmm", "pd"), 2, "")
FLOPS(plain_single, "movaps", "xmm", LEGACY("xmm", "ss"), 1, "")
FLOPS(plain_double, "movaps", "xmm", LEGACY("xmm", "sd"), 1, "")

LOAD(avx512_load, "vmovaps", "zmm", 64, bytes, VEX_END)
LOAD(avx_load, "vmovaps", "ymm", 32, bytes, VEX_END)
LOAD(sse2_load, "movaps", "xmm", 16, bytes, "")
LOAD(scalar_load, "movsd", "xmm", 8, bytes / 8, "")

TRIAD(avx512_triad, "vmovaps", "zmm", 64, "vpxord \\r*64(%1), %%zmm\\r, %%zmm\\r", VEX_END)
TRIAD(avx_triad, "vmovaps", "ymm", 32, "vxorps \\r*32(%1), %%ymm\\r, %%ymm\\r", VEX_END)
TRIAD(sse2_triad, "movaps", "xmm", 16, "xorps \\r*16(%1), %%xmm\\r", "")

// These also ask whether the kernel saves the registers.
static bool has_avx512(void) {
  return __builtin_cpu_supports("avx512f");
}

static bool has_avx2(void) {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

static bool has_avx(void) {
  return __builtin_cpu_supports("avx");
}

static bool has_sse2(void) {
  return true;
}

const struct kernels kernel_sets[] = {{"avx512",
                                       has_avx512,
                                       {avx512_single, avx512_double},
                                       {fused_single, fused_double},
                                       scalar_load,
                                       avx512_load,
                                       avx512_triad},
                                      {"avx2",
                                       has_avx2,
                                       {avx2_single, avx2_double},
                                       {fused_single, fused_double},
                                       scalar_load,
                                       avx_load,
                                       avx_triad},
                                      {"avx",
                                       has_avx,
                                       {avx_single, avx_double},
                                       {plain_single, plain_double},
                                       scalar_load,
                                       avx_load,
                                       avx_triad},
                                      {"sse2",
                                       has_sse2,
                                       {sse2_single, sse2_double},
                                       {plain_single, plain_double},
                                       scalar_load,
                                       sse2_load,
                                       sse2_triad},
                                      {0}};

#endif
