// Under -masm=intel tokens assemble, and the user's own assembly is still read as Intel's.
// RUN: [ $(uname -m) = x86_64 ] || exit 0
// RUN: %cc -O2 -masm=intel %s -o %t && env PROF_OUTPUT=%t.json %t
// RUN: jq -e '.pipelines[] | select(.name == "answer") | .runs == 1' %t.json
#include <prof.h>

PROF_PIPELINE static int answer(void) {
  int value;
  __asm__ volatile("mov %0, 42" : "=r"(value));
  return value;
}

int main(void) {
  return answer() != 42;
}
