// Every calibration kernel that the processor has runs, within its data, on both architectures.
// REQUIRES: has-aarch64-linux-gnu-gcc, has-qemu-aarch64
// DEFINE: %{sources} = -I%root/tools/prof %s %root/tools/prof/machine/kernels_*.c
// RUN: %gcc -O0 %{sources} -o %t.gcc && %t.gcc
// RUN: %clang -O2 %{sources} -o %t.clang && %t.clang
// RUN: aarch64-linux-gnu-gcc -O2 -static %{sources} -o %t.arm && qemu-aarch64 %t.arm
#include <assert.h>
#include <string.h>
#include <sys/mman.h>

#include "machine/kernels.h"

enum { PART = 1 << 16, BYTES = 3 * PART };

static void check(const struct kernels *set, char *data) {
  memset(data, 0, BYTES);
  assert(set->vector_flops[0](data, 0) == 2 * set->vector_flops[1](data, 0));
  assert(set->scalar_flops[0](data, 0) == set->scalar_flops[1](data, 0));
  assert(set->load(data, BYTES) == BYTES && set->accesses(data, BYTES) == BYTES / 8);
  memset(data, 1, PART);
  memset(data + PART, 2, PART);
  assert(set->triad(data, BYTES) == BYTES);
  for (int i = 0; i < BYTES; i++)
    assert(data[i] == 1 + (i / PART));
}

int main(void) {
  char *fenced = mmap(0, BYTES + (2 * PART), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  int checked = 0;
  if (mprotect(fenced + PART, BYTES, PROT_READ | PROT_WRITE) != 0)
    return 1;
  for (const struct kernels *set = kernel_sets; set->name; set++) {
    if (set->is_supported()) {
      check(set, fenced + PART);
      checked++;
    }
  }
  return checked == 0;
}
