// A million longjmps out of a pipeline and its regions leave memory flat, and every run is counted.
// RUN: %unchanged %plain_cc -O2 %s && grep 'memory is flat' %t.out
// RUN: %rows %t.json | FileCheck %s
// CHECK:     pipeline attempt runs=1000000
// CHECK-NOT: warning
#include <setjmp.h>

#include "resident.h"
#include "truth.h"

static jmp_buf escape;
static volatile int sink;

// NOLINTNEXTLINE(misc-no-recursion)
PROF_KEEP static void descend(int depth) {
  PROF_REGION("level");
  if (depth)
    descend(depth - 1);
  if (sink == 0)
    longjmp(escape, 1);
}

PROF_PIPELINE static void attempt(int depth) {
  descend(depth);
}

static void attempt_many(int count) {
  for (volatile int i = 0; i < count; i++)
    if (!setjmp(escape))
      attempt(i % 5);
}

int main(void) {
  attempt_many(100000);
  long before = resident_kib();
  attempt_many(900000);
  puts(resident_kib() - before < 512 ? "memory is flat" : "memory grew");
}
