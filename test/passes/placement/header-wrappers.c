// Exactly the inline functions of prof.h are kept from being stages.
// RUN: sed -n 's/^PROF_INLINE_ .*[ *]\(prof_[a-z_]*\)(.*/\1/p' %prefix/include/prof.h > %t.names
// RUN: grep -q prof_json %t.names
// RUN: sed 's/.*/static void &(void) { while (sink) {} } void use_&(void) { &(); }/' %t.names > %t.h
// RUN: %cc -O2 %opt(explain) -DWRAPPERS='"%t.h"' -c %s -o %t.o 2> %t.explained
// RUN: sed -n 's/.*: \(prof_[a-z_]*\) (inlined.*part of prof.h/\1/p' %t.explained | sort \
// RUN:   | diff - <(sort %t.names)
// RUN: FileCheck %s < %t.explained
volatile int sink;

#ifdef WRAPPERS
#include WRAPPERS
#endif

// CHECK: prof_start_timer (inlined into run): row: it has a loop
static void prof_start_timer(void) {
  while (sink) {
  }
}

void run(void) {
  prof_start_timer();
}
