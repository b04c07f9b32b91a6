// A function has one identity, whether it is inlined or not, so the two share a row.
// REQUIRES: x86-64
// RUN: for flags in -g0 -gline-tables-only -g; do \
// RUN:   %cxx -O2 $flags %s %ir | FileCheck %s || exit 1; \
// RUN: done
void step(int);

// CHECK-LABEL: define {{.*}}@_Z5stagei
// CHECK:       _s0: .long [[IDENTITY:[0-9]+, [0-9]+]],
void stage(int n) {
  for (int i = 0; i < n; i++)
    step(i);
}

// CHECK-LABEL: define {{.*}}@_Z5outeri
// CHECK:       _s1: .long [[IDENTITY]],
void outer(int n) {
  stage(n);
}
