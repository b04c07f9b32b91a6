// `explain` gives a reason for each function and inlined stage.
// RUN: %cc -O2 -g %opt(explain) -c %s -o %t.o 2>&1 | FileCheck %s
#include <prof.h>
#include <unistd.h>

volatile int sink;

// CHECK-DAG: explain.c:[[@LINE+1]]: tiny: row: it is a function{{$}}
int tiny(int x) {
  return x + 1;
}

// CHECK-DAG: short_loop (inlined into stages): no row: it has no loop
static void short_loop(void) {
#pragma nounroll
  for (int i = 0; i < 4; i++)
    sink = i;
}

// CHECK-DAG: count (inlined into stages): row: it has a loop{{$}}
static void count(int n) {
  for (int i = 0; i < n; i++)
    sink = i;
}

// CHECK-DAG: nap (inlined into stages): row: it makes a known library call
static void nap(void) {
  usleep(1);
}

// CHECK-DAG: fill (inlined into stages): row: it has a loop
static void fill(char *bytes, int n) {
  for (int i = 0; i < n; i++)
    bytes[i] = 1;
}

// CHECK-DAG: stages: row: it is a function; a token unless it runs very often
__attribute__((noinline)) void stages(char *bytes, int n) {
  short_loop();
  count(n);
  nap();
  fill(bytes, n);
}

// CHECK-DAG: trunk: row: it is a function; a token unless it runs very often
void trunk(char *bytes) {
  stages(bytes, 1);
  stages(bytes, 2);
}

// CHECK-DAG: skipped: no row: skipped
PROF_SKIP void skipped(void) {
  while (sink) {
  }
}

// CHECK-DAG: kept: row: kept, as PROF_KEEP or keep= asks; a token{{$}}
PROF_KEEP void kept(void) {}

// CHECK-DAG: resolve: no row: it is an ifunc resolver
static void (*resolve(void))(void) {
  while (sink) {
  }
  return kept;
}
void resolved(void) __attribute__((ifunc("resolve")));

// CHECK-DAG: main: row: it is main; a token{{$}}
int main(void) {}
