// A condition that does not fit its function fails the compile, and says why.
// RUN: not %cxx -c %s -o %t.o %opt(query=missing:arg2==0) %opt(query=aggregate:arg1==0) \
// RUN:   %opt(query=number:*arg1==0) %opt(query=narrow:arg1==300) %opt(query=hidden:arg2==0) \
// RUN:   2>&1 | FileCheck %s
struct Span {
  int start, end;
};
struct Empty {};

// CHECK: error: libprof: query=missing:arg2==0: cannot be applied to missing: it has no parameter 2
void missing(int) {}
// CHECK: to aggregate: parameter 1 is not a number or a pointer
void aggregate(Span) {}
// CHECK: to number: parameter 1 is not a pointer
void number(int) {}
// CHECK: to narrow: 300 does not fit in its 8 bits
void narrow(char) {}
// CHECK: to hidden: it has an empty or hidden parameter
void hidden(Empty, int, int) {}
