// A module built for another version of the ABI gets one warning, and runs unprofiled.
// RUN: %plain_cc -I%root/runtime %s -o %t -L%prefix/lib -lprof_rt -Wl,-rpath,%prefix/lib
// RUN: env PROF_REPORT=off %t 2>&1 | FileCheck %s
// CHECK:     libprof: some code was built by another release of libprof (ABI 4;
// CHECK-NOT: libprof
#include "abi/abi.h"

int main(void) {
  struct prof_leaves none = {0};
  struct prof_module other = {0};
  struct prof_module newer = {0};
  struct prof_module same = {0};
  return libprof_attach(PROF_ABI_VERSION + 1, sizeof(struct prof_hooks), &other, &other + 1, "",
                        &none) ||
         libprof_attach(PROF_ABI_VERSION, sizeof(struct prof_hooks) + 8, &newer, &newer + 1, "",
                        &none) ||
         other.token_offset || newer.token_offset ||
         !libprof_attach(PROF_ABI_VERSION, sizeof(struct prof_hooks), &same, &same + 1, "",
                         &none) ||
         !same.token_offset;
}
