// Where the gate is inline, as with variable arguments, a function that returns early passes it
// only on the slow path.
// REQUIRES: x86-64
// RUN: %cc -O2 %s %ir | %tokens | FileCheck %s
void refill(int);

// CHECK-LABEL: @take(
// CHECK-NOT:   ENTER
// CHECK:       br i1
// CHECK:       ENTER
int take(int *left, int n, ...) {
  if (*left > 0)
    return --*left;
  for (int i = 0; i < n; i++)
    refill(i);
  return *left;
}
