// The wrappers of prof.h are no stages of the function that calls them.
// RUN: %cc -O2 %opt(explain) -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='prof_{{.*}}: row'
// CHECK: main: row
#include "prof.h"

int main(void) {
  prof_region_begin("a");
  prof_region_end("a");
}
