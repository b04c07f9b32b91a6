// `explain` gives a reason for each function and inlined stage.
// RUN: %cc -O2 -g %opt(explain) -c %s -o %t.o 2>&1 | FileCheck %s
#include <prof.h>
#include <unistd.h>

volatile int sink;

// CHECK-DAG: explain.c:[[@LINE+1]]: tiny: no token: too small
int tiny(int x) {
  return x + 1;
}

// CHECK-DAG: short_loop: no token: its loops look short
void short_loop(void) {
#pragma nounroll
  for (int i = 0; i < 4; i++)
    sink = i;
}

// CHECK-DAG: count (inlined into stages): token: it has a loop
static void count(int n) {
  for (int i = 0; i < n; i++)
    sink = i;
}

// CHECK-DAG: nap (inlined into stages): token: it makes a known library call
static void nap(void) {
  usleep(1);
}

// CHECK-DAG: fill (inlined into stages): token: it has a loop
static void fill(char *bytes, int n) {
  for (int i = 0; i < n; i++)
    bytes[i] = 1;
}

// CHECK-DAG: stages: token: a stage is inlined into it
__attribute__((noinline)) void stages(char *bytes, int n) {
  count(n);
  nap();
  fill(bytes, n);
}

// CHECK-DAG: trunk: token: it does enough work, with its callees
void trunk(char *bytes) {
  stages(bytes, 1);
  stages(bytes, 2);
}

// CHECK-DAG: skipped: no token: skipped
PROF_SKIP void skipped(void) {
  while (sink) {
  }
}

// CHECK-DAG: kept: token: kept
PROF_KEEP void kept(void) {}

// CHECK-DAG: resolve: no token: it is an ifunc resolver
static void (*resolve(void))(void) {
  while (sink) {
  }
  return kept;
}
void resolved(void) __attribute__((ifunc("resolve")));

// CHECK-DAG: main: token: it is main
int main(void) {}
