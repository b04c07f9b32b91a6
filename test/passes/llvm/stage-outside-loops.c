// An inlined stage's mark covers its vector loop and its remainder, and lies outside both.
// REQUIRES: x86-64
// RUN: %cc -O2 %s %ir | %tokens | FileCheck %s
// RUN: %cc -O2 -g %s %ir | %tokens | FileCheck %s
static void blur(float *restrict out, const float *in, int n) {
  for (int i = 0; i < n; i++)
    out[i] = in[i] + in[i + n];
}

// CHECK:     LEAVES sharpen
// CHECK:     MARK
// CHECK:     {{^}}vector.body:
// CHECK-NOT: MARK
// CHECK:     br i1 {{.*}} label %vector.body
// CHECK:     {{^}}for.body.i:
// CHECK-NOT: MARK
// CHECK:     br i1 {{.*}} label %for.body.i
void sharpen(float *out, const float *in, int n) {
  blur(out, in, n);
}
