// Code for a target without token sequences is compiled unchanged, with a note.
// RUN: [ $(uname -m) = x86_64 ] || exit 0
// RUN: %cc -m32 -O2 -Werror %opt(pipeline=*) -S %s -o %t.s 2>&1 | FileCheck %s
// RUN: %plain_cc -m32 -O2 -S %s -o - | diff - %t.s

// CHECK: libprof: only 64-bit x86 and AArch64 code is profiled
int main(void) {}
