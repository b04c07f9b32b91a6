// An inlined stage's token covers its vector loop and its remainder, and lies outside both.
// REQUIRES: x86-64
// RUN: %cc -O2 %s %ir | %tokens | FileCheck %s
// RUN: %cc -O2 -g %s %ir | %tokens | FileCheck %s
static void blur(float *restrict out, const float *in, int n) {
  for (int i = 0; i < n; i++)
    out[i] = in[i] + in[i + n];
}

// CHECK:      ENTER sharpen
// CHECK:      [[BLUR:%[0-9]+]] = CHILD blur
// CHECK:      SET [[BLUR]]
// CHECK:      {{^}}vector.body:
// CHECK-NOT:  SET
// CHECK:      br i1 {{.*}} label %vector.body
void sharpen(float *out, const float *in, int n) {
  blur(out, in, n);
}
