// The attribute behind the marks refuses what it does not understand.
// RUN: not %cc -fsyntax-only %s 2>&1 | FileCheck %s
#include <prof.h>

// CHECK: attribute.c:[[#@LINE+1]]:{{.*}} libprof: only a function can be marked
PROF_PIPELINE int variable;

// CHECK: attribute.c:[[#@LINE+1]]:{{.*}} libprof: the attribute takes "pipeline", "skip" or "keep"
__attribute__((libprof("pipline"))) void misspelt(void);
