// An exception closes the marked functions and scopes that it leaves. Later time is the catcher's.
// RUN: %cxx -O0 %s -o %t && %profile %t && %rows %t.json | grep -v __cxa_throw | %match %s
// RUN: %cxx -O2 %s -o %t && %profile %t && %rows %t.json | grep -v __cxa_throw | %match %s
// CHECK:      pipeline (process) runs=1 queries=0
// CHECK-NEXT: (process)/main function
// CHECK-NEXT: (process)/main/recover function
// CHECK-NEXT: (process)/main/request pipeline
// CHECK-NEXT: pipeline request runs=10 queries=0
// CHECK-NEXT: request/parse region
// CHECK-NEXT: request/parse/descend function
// CHECK-NEXT: end
#include "truth.h"

__attribute__((noinline)) static void descend(int depth) {
  SPIN(100 * US);
  if (depth == 0)
    throw depth;
  descend(depth - 1);
  SPIN(MS);
}

PROF_PIPELINE static void request() {
  PROF_REGION("parse");
  descend(30);
}

__attribute__((noinline)) static void recover() {
  SPIN(3 * MS);
}

int main() {
  for (int i = 0; i < 10; i++) {
    try {
      request();
    } catch (int) {
      recover();
    }
  }
}
