// With -fcf-protection, an indirect call must land on endbr64, so that comes before the entry gate.
// REQUIRES: x86-64
// RUN: for level in -O0 -O2; do \
// RUN:   %cc $level -fcf-protection %s -o %t && %t && \
// RUN:   llvm-objdump --disassemble-symbols=triangle %t | FileCheck %s || exit; done
// CHECK:      <triangle>:
// CHECK-NEXT: endbr64
// CHECK-NEXT: cmpq %rsp,
// CHECK-NEXT: ja
static volatile int side = 4;

int triangle(void) {
  int sum = 0;
  for (int i = 1; i <= side; i++)
    sum += i;
  return sum;
}

int main(void) {
  int (*volatile call)(void) = triangle;
  return call() != 10;
}
