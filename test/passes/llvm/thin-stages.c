// A stage of a pipeline keeps its row though all of its work is in a callee.
// RUN: %cc -O2 %opt(explain) -c %s -o %t.o 2>&1 | FileCheck %s
#include <prof.h>

void library_decode(void);
volatile int sink;

__attribute__((noinline)) static void count(int n) {
  for (int i = 0; i < n; i++)
    sink = i;
}

// CHECK-DAG: decode (inlined into frame): row: it makes calls for main, a pipeline
static void decode(void) {
  library_decode();
}

// CHECK-DAG: filter (inlined into frame): row: it makes calls for main, a pipeline
static void filter(int n) {
  count(2 * n);
}

PROF_PIPELINE void frame(int n) {
  decode();
  filter(n);
}
