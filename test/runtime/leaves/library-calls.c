// A direct call to code without the plugin has a row under its caller. One to another file that has
// the plugin is the callee's own row, in an executable or a shared library.
// RUN: %plain_cc -O2 -DNAME=foreign -shared -fPIC %s -o %t.foreign.so
// RUN: %cc -O2 -DNAME=shared -shared -fPIC %s -o %t.shared.so
// RUN: %cc -O2 -DNAME=linked -c %s -o %t.o
// RUN: %cc -O2 %s %t.o %t.foreign.so %t.shared.so -o %t && %shares step free %t
// RUN: %profile %t && %rows %t.json | FileCheck %s
// CHECK:      pipeline step
// CHECK-NEXT: step/helper function
// CHECK-NEXT: step/helper/foreign library
// CHECK-NEXT: step/linked function
// CHECK-NEXT: step/shared function
// CHECK-NEXT: end
//
// One command that compiles and links a library needs no -fPIC, as without the plugin.
// RUN: %cc -O2 -DNAME=shared -DNO_DATA -shared %s -o %t.bare.so
#ifdef NO_DATA
void NAME(long long trips) {
  for (volatile long long i = 0; i < trips; i++) {
  }
}
#elif defined(NAME)
#include "truth.h"

void NAME(long long ns) {
  SPIN(ns);
}
#else
#include "truth.h"

void foreign(long long ns);
void shared(long long ns);
void linked(long long ns);

__attribute__((noinline)) static void helper(void) {
  TIMED(0, "helper/foreign", foreign(200 * US));
  SPIN(100 * US);
}

PROF_PIPELINE static void step(void) {
  TIMED(1, "helper", helper());
  TIMED(2, "shared", shared(100 * US));
  TIMED(3, "linked", linked(300 * US));
}

int main(void) {
  for (long long end = now_ns() + (1100 * MS); now_ns() < end;)
    step();
  truth_print();
}
#endif
