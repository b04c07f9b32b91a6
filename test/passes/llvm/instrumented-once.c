// A repeated flag, or IR that is compiled again, adds nothing.
// REQUIRES: x86-64
// RUN: %cc %flag -O2 %s %ir > %t.ll
// RUN: %tokens %t.ll | FileCheck %s --implicit-check-not=ENTER --implicit-check-not=call{{.*}}_enter
// RUN: %cc -O2 %t.ll %ir -Wno-unused-command-line-argument | %tokens | \
// RUN:   FileCheck %s --implicit-check-not=ENTER --implicit-check-not=call{{.*}}_enter
#include <prof.h>

// CHECK: ENTER
// CHECK: call i64 @libprof_v3_pipeline_enter
PROF_PIPELINE void frame(void) {}
