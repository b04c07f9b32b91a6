// Passes that cannot be loaded give an error, not a crash.
// RUN: rm -rf %t && mkdir -p %t/libprof && cp %plugin %t
// RUN: echo damaged >%t/libprof/$(echo %cc_name | sed s/clang/llvm/).so
// RUN: not %plain_cc %if clang %{-fpass-plugin%} %else %{-fplugin%}=%t/libprof.so \
// RUN:   -c %s -o %t.o 2>%t.log
// RUN: FileCheck %s <%t.log

// CHECK: libprof: error: cannot load the passes for {{.*}}.so: file too short
// CHECK-NOT: {{Stack dump|internal compiler error}}
int main(void) {}
