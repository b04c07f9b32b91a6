// Unwinding ends a pipeline and goes on, in C too, where GCC lowers cleanups differently.
// RUN: %cc -O0 -fchecking -fexceptions -c %s -o %t.o
// RUN: %cxx -O2 -fchecking -x c++ %s -x none %t.o -o %t && env PROF_OUTPUT=%t.json %t
// RUN: jq -e '[.pipelines[] | select(.process | not) | .runs] == [4, 4]' %t.json
#include <prof.h>

#ifndef __cplusplus
PROF_PIPELINE int relay(void (*callback)(int), int value) {
  callback(value);
  return 0;
}
#else
extern "C" int relay(void (*callback)(int), int value);

PROF_PIPELINE static void throw_if_odd(int value) {
  if (value % 2)
    throw value;
}

int main() {
  int caught = 0;
  for (int i = 0; i < 4; i++) {
    try {
      relay(throw_if_odd, i);
    } catch (int value) {
      caught += value;
    }
  }
  return caught != 1 + 3;
}
#endif
