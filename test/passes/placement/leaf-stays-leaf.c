// A function that called nothing sets up no frame for its token. Its entry gate only reads rsp.
// REQUIRES: x86-64
// RUN: %cc -O2 -S %s -o - | sed -n '/^sum:/,/\.size.*sum/p' \
// RUN:   | sed '/#APP/,/#NO_APP/d; /cmpq %%rsp, .Lprof/d' > %t.s
// RUN: %cc -O2 %opt(explain) -c %s -o %t.o 2>&1 | grep 'sum: row: .*; a token'
// RUN: FileCheck %s --implicit-check-not=push --implicit-check-not=%%rsp < %t.s
// CHECK: ret
int sum(const int *values, long n) {
  int total = 0;
  for (long i = 0; i < n; i++)
    total += values[i];
  return total;
}
