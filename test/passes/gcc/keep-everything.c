// keep=* leaves alone the functions that exist only to be inlined.
// RUN: %cc -O2 -D_FORTIFY_SOURCE=2 %opt(keep=*) %opt(explain) %s -o %t 2>%t.log
// RUN: FileCheck %s --implicit-check-not='{{(prof_query|memcpy|only_inline)}}: row' <%t.log
#include <prof.h>
#include <string.h>

extern inline __attribute__((gnu_inline)) int only_inline(int x) {
  return x + 1;
}

// CHECK: tiny: row: kept
static int tiny(int x) {
  return only_inline(x);
}

int main(int argc, char **argv) {
  char copy[8] = "";
  memcpy(copy, argv[0], argc);
  prof_query();
  return tiny(copy[0]);
}
