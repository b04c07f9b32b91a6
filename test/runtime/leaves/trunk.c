// A function that is entered millions of times a second keeps its row and loses its total. Its
// callers stand above it with what a stopwatch reads: with no loop, through a tail call, and at
// 50,000 entries a second.
// RUN: %cc -O2 %s -o %t && %shares frame free %t
// RUN: %cc -O2 -fPIC %s -o %t.pic && %shares frame free %t.pic
// RUN: %profile %t && %retry jq -e '.pipelines[1].rows | \
// RUN:   any(.name == "hot" and .partial and .samples > 0) and any(.name == "mix") and \
// RUN:   all(.[] | select(.name | IN("relay", "brisk", "many")); .partial | not)' %t.json
#include "truth.h"

#define APART __attribute__((noinline))

static volatile unsigned state, trips = 3;

APART static void mix(void) {
  for (unsigned i = 0; i < trips; i++)
    state = (state * 31) + i;
}

APART static void hot(void) {
  for (unsigned i = 0; i < trips; i++) {
    state = state ^ (state >> 3);
    mix();
  }
}

APART static void many(long long ns) {
  for (long long end = now_ns() + ns; now_ns() < end;)
    for (int i = 0; i < 50; i++)
      hot();
}

APART static void brisk(void) {
  many(8 * US);
  state = 1;
}

APART static void relay(void) {
  many(100 * US);
  many(200 * US);
}

PROF_PIPELINE static void frame(void) {
  TIMED(0, "frame/relay", relay());
  TIMED(1, "frame/brisk", for (int i = 0; i < 30; i++) brisk());
}

int main(void) {
  for (long long end = now_ns() + (1100 * MS); now_ns() < end;)
    frame();
  truth_print();
}
