// A function that calls back into its own caller keeps the callback's time, as a stopwatch would.
// A visitor of many kinds, whose calls nest in every order, still makes a small tree.
// RUN: %cc -O2 %s -o %t && %profile %t && %rows %t.json | %match %s
// RUN: %profile %t visitor && jq -e 'all(.warnings[]; .code != "tree_limit")' %t.json
// CHECK:      pipeline script runs=1 queries=0
// CHECK-NEXT: script/interpret function
// CHECK-NEXT: script/interpret/sort function
// CHECK-NEXT: script/interpret/sort/interpret function
// CHECK-NEXT: script/interpret/sort/interpret/compare function
// CHECK-NEXT: end
#include "seen.h"
#include "truth.h"

static volatile int calls;

PROF_KEEP static void compare(void) {
  UNTIL_SEEN SPIN(50 * MS);
}

static void interpret(int depth);

PROF_KEEP static void sort(int depth) {
  interpret(depth - 1);
  calls++;
}

PROF_KEEP static void interpret(int depth) {
  if (depth > 0)
    sort(depth);
  else
    compare();
  calls++;
}

PROF_PIPELINE static void script(void) {
  interpret(1000);
}

static void visit(int depth);

#define KINDS(EACH)                                                                                \
  EACH(a) EACH(b) EACH(c) EACH(d) EACH(e) EACH(f) EACH(g) EACH(h) EACH(i) EACH(j) EACH(k) EACH(l)
#define DEFINE(kind)                                                                               \
  PROF_KEEP static void visit_##kind(int depth) {                                                  \
    visit(depth - 1);                                                                              \
    calls += #kind[0];                                                                             \
  }
#define CALL(kind) visit_##kind(depth);
KINDS(DEFINE)

PROF_KEEP static void visit(int depth) {
  if (depth > 0) {
    KINDS(CALL)
  }
  calls++;
}

int main(int count, char **words) {
  (void)words;
  if (count > 1)
    visit(6);
  else
    script();
}
