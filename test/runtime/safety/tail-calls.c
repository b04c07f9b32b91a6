// A hundred million tail calls through functions with tokens run on a constant stack.
// RUN: %unchanged %plain_cc -O2 %s && grep 'exit status 0' %t.out
// RUN: %rows %t.json | FileCheck %s
// RUN: %if clang %{ %unchanged %plain_cc -O0 -DMUST %s && grep 'exit status 0' %t.out %}
// CHECK: /ping function
#include "truth.h"

#ifdef MUST
#define TAIL __attribute__((musttail))
#else
#define TAIL
#endif

static long ping(long left, long sum);
static long (*volatile next)(long, long) = ping;

PROF_KEEP static long pong(long left, long sum) {
  TAIL return next(left - 1, sum ^ left);
}

PROF_KEEP static long ping(long left, long sum) {
  if (left <= 0)
    return sum;
  TAIL return pong(left - 1, sum + left);
}

int main(void) {
  printf("%ld\n", ping(100000000, 0));
}
