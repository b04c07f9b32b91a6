// longjmp closes the marked functions and scopes that it leaves. An explicit begin lasts on.
// RUN: %cc -O0 %s -o %t && %profile %t && %rows %t.json | %match %s
// RUN: %cc -O2 %s -o %t && %profile %t && %rows %t.json | %match %s
// CHECK:      pipeline (process) runs=1 queries=0
// CHECK-NEXT: (process)/main function
// CHECK-NEXT: (process)/main/attempt region
// CHECK-NEXT: (process)/main/attempt/recover function
// CHECK-NEXT: (process)/main/attempt/request pipeline
// CHECK-NEXT: pipeline request runs=10 queries=0
// CHECK-NEXT: request/parse region
// CHECK-NEXT: request/parse/fail function
// CHECK-NEXT: end
#include <setjmp.h>

#include "truth.h"

static jmp_buf escape;

__attribute__((noinline)) static void fail(void) {
  SPIN(3 * MS);
  longjmp(escape, 1);
}

PROF_PIPELINE static void request(void) {
  PROF_REGION("parse");
  fail();
}

__attribute__((noinline)) static void recover(void) {
  SPIN(2 * MS);
}

int main(void) {
  for (volatile int i = 0; i < 10; i++) {
    if (!setjmp(escape)) {
      prof_region_begin("attempt");
      request();
    }
    recover();
    prof_region_end("attempt");
  }
}
