// A target that has no tokens compiles unchanged, with a warning.
// RUN: %cc --target=riscv64-linux-gnu -O2 %s %ir 2> %t.err | FileCheck %s --implicit-check-not=libprof_
// RUN: FileCheck %s --check-prefix=WARNING < %t.err
// CHECK: define {{.*}}@main
// WARNING: libprof: warning: {{.*}} is not profiled: the target riscv64
int main(void) {}
