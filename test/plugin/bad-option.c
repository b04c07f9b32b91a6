// Options reach the passes through the loader, and a bad one fails the compile by name.
// RUN: not %cc %opt(pipelin=main) -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: printf 'explain\nquery=main:argc==0\n' >%t.options
// RUN: not %cc %opt(options=%t.options) -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=FILE

// CHECK: unknown option 'pipelin'
// FILE: .options:2: 'query=main:argc==0': bad condition
int main(void) {}
