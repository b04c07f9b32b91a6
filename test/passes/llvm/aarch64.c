// Tokens and the stub assemble for AArch64.
// RUN: %cc --target=aarch64-linux-gnu -O2 -c %s -o %t.o
// RUN: llvm-objdump -d %t.o | FileCheck %s --ignore-case
// CHECK: <drain>:
// CHECK: mrs {{.*}}tpidr_el0
// CHECK: ret
int pending(void);
int finish(void);
int usleep(unsigned);

static void wait_for_all(void) {
  while (pending())
    usleep(1);
}

int drain(void) {
  wait_for_all();
  return finish();
}
