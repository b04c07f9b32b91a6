// Of 65,535 paths that each do next to nothing, only the first get rows of their own. The totals
// stay exact, and a late path that does real work has its own exact counts.
// RUN: %cc -O2 %opt(counters) %opt(memory) %s -o %t && %profile %t
// RUN: jq -e '(.pipelines[1] | (.rows | length) < 20000 and \
// RUN:   ([.rows[].flops] | add) == 65535 + 10000 and ([.rows[].calls] | add) == 65535 + 2 and \
// RUN:   ([.rows[].heap.allocations] | add) == 32768 + 1 and \
// RUN:   (.rows[] | select(.name == "late") | [.calls, .flops, .heap.bytes]) == [1, 10000, 1e6]) \
// RUN:   and any(.warnings[]; .code == "counted_paths")' %t.json
#include <stdlib.h>

#include "prof.h"

static volatile double sink;
static void *volatile block;

#define LEAF(name)                                                                                 \
  PROF_KEEP static void name(void) {                                                               \
    block = malloc(8);                                                                             \
    free(block);                                                                                   \
    sink += 1;                                                                                     \
  }
#define CALLER(name, below)                                                                        \
  PROF_KEEP static void name(void) {                                                               \
    a##below();                                                                                    \
    b##below();                                                                                    \
    sink += 1;                                                                                     \
  }
#define LEVEL(level, below) CALLER(a##level, below) CALLER(b##level, below)

// clang-format off
LEAF(a0) LEAF(b0)
LEVEL(1, 0) LEVEL(2, 1) LEVEL(3, 2) LEVEL(4, 3) LEVEL(5, 4) LEVEL(6, 5) LEVEL(7, 6) LEVEL(8, 7)
LEVEL(9, 8) LEVEL(10, 9) LEVEL(11, 10) LEVEL(12, 11) LEVEL(13, 12) LEVEL(14, 13)
CALLER(top, 14)

PROF_KEEP static void late(void) {
  // clang-format on
  block = malloc(1000000);
  for (int i = 0; i < 10000; i++)
    sink += 1;
}

PROF_PIPELINE static void step(void) {
  top();
  late();
}

int main(void) {
  step();
}
