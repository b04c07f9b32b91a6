// The setjmp is in code without the plugin, as in an interpreter's protected call.
// RUN: %plain_cc -O2 -DPLAIN -c %s -o %t.o && %unchanged %plain_cc -O2 %s %t.o
// RUN: %rows %t.json | FileCheck %s
// CHECK: pipeline callback runs=1000
#include <setjmp.h>

#include "prof.h"

extern jmp_buf escape;
void protected_call(void (*function)(void));

#ifdef PLAIN
jmp_buf escape;
void protected_call(void (*function)(void)) {
  if (!setjmp(escape))
    function();
}
#else
PROF_PIPELINE static void callback(void) {
  longjmp(escape, 1);
}

int main(void) {
  for (int i = 0; i < 1000; i++)
    protected_call(callback);
}
#endif
