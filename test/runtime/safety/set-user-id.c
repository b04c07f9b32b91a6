// A privileged program ignores the variables, and loads nothing.
// REQUIRES: root
// RUN: %cc -O2 %s -o %t && %cc -O2 -static %s -o %t.static -L%prefix/lib -lprof_rt
// RUN: chgrp 65534 %t %t.static && chmod g+s %t %t.static && rm -f %t.json
// RUN: env PROF_OUTPUT=%t.json %t 2>&1 | count 0
// RUN: env PROF_OUTPUT=%t.json %t.static 2>&1 | count 0
// RUN: test ! -e %t.json
#include <sys/auxv.h>

#include "truth.h"

int main(void) {
  SPIN(10 * MS);
  return !getauxval(AT_SECURE);
}
