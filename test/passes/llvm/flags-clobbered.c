// Tokens change the flags, and say so in the spelling that the x86 back end heeds.
// REQUIRES: x86-64
// RUN: %cc -O2 %s %ir | FileCheck %s
// CHECK-COUNT-2: asm sideeffect {{.*}}~{flags}
int main(void) {}
