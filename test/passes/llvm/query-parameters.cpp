// Conditions count source parameters: not `this`, a result's address or the halves of an aggregate.
// RUN: %cxx -O2 %opt(query=Solver::*:arg2==7) %opt(query=by_*:*arg2==-1) %s %ir | FileCheck %s
struct Span {
  long start, end;
};
struct Large {
  long words[8];
};
struct Solver {
  Large solve(Span span, int size);
};

// CHECK-LABEL: define {{.*}}@_ZN6Solver5solve
// CHECK:       icmp eq i32 %size, 7
// CHECK:       @libprof_v3_query_if
Large Solver::solve(Span span, int size) {
  return {{span.end + size}};
}

// CHECK-LABEL: define {{.*}}@_Z12by_reference
// CHECK:       load i16
// CHECK:       @libprof_v3_query_if
void by_reference(const Span &, const short &) {}

// The body tells what a C function's pointer points to.
// CHECK-LABEL: define {{.*}}@by_use
// CHECK:       icmp {{eq|ne}} {{.*}} %size, null
// CHECK:       icmp eq i64 {{.*}}, -1
// CHECK:       @libprof_v3_query_if
extern "C" long by_use(Large, long *size) {
  return size ? *size : 0;
}
