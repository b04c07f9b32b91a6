// What a run of 10 us does last is seen as often as what it does first, although the run may end
// while the sampler is still busy with that look.
// RUN: %cc -O2 %s -o %t
// RUN: %shares step free,pinned %t
#include "truth.h"

PROF_KEEP static long long head(long long start) {
  long long now;
  while ((now = now_ns()) < start + (7 * US)) {
  }
  return now;
}

PROF_KEEP static long long tail(long long start) {
  long long now;
  while ((now = now_ns()) < start + (3 * US)) {
  }
  return now;
}

static long long head_ns, tail_ns;

PROF_PIPELINE static void step(void) {
  long long start = now_ns();
  long long middle = head(start);
  tail_ns += tail(middle) - middle;
  head_ns += middle - start;
}

int main(void) {
  for (long long end = now_ns() + (1100 * MS); now_ns() < end;)
    step();
  truth_add(0, "head", head_ns);
  truth_add(1, "tail", tail_ns);
  truth_print();
}
