// Clones and split-off parts have the name and symbol of their source function.
// RUN: %cc -O3 -fno-inline-functions -fchecking -S %s -o %t.s
// RUN: FileCheck %s --implicit-check-not='.asciz "scale.' <%t.s

// CHECK: {{^}}scale.constprop.0{{.*}}:
// CHECK: .asciz "scale"
__attribute__((noinline)) static void scale(float *values, int count, int stride) {
  for (int i = 0; i < count; i++)
    values[i * stride] *= 2;
}

void twice(float *values, int count) {
  scale(values, count, 3);
  scale(values + 1, count, 3);
}
