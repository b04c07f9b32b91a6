// A compiler with no passes gets an error that says what there is and what to install.
// RUN: rm -rf %t && mkdir -p %t/libprof %t/out && cp %plugin %t
// RUN: touch %t/libprof/{llvm-9.so,llvm-10.so,gcc-8.so,notes.txt}
// RUN: not %plain_cc %if clang %{-fpass-plugin%} %else %{-fplugin%}=%t/libprof.so \
// RUN:   -c %s -o %t/out/main.o 2>%t.log
// RUN: FileCheck %s --check-prefixes=CHECK,%if clang %{CLANG%} %else %{GCC%} <%t.log
// RUN: rmdir %t/out

// CLANG: libprof: error: no passes were built for Clang/LLVM [[#MAJOR:]].
// GCC: libprof: error: no passes were built for GCC [[#MAJOR:]].
// CHECK-NEXT: built in {{.*}}/libprof: gcc-8, llvm-9, llvm-10{{$}}
// CLANG-NEXT: install llvm-[[#MAJOR]]-dev,
// GCC-NEXT: install gcc-[[#MAJOR]]-plugin-dev,
// CHECK-NOT: {{Stack dump|internal compiler error}}
int main(void) {}
