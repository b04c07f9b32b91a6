// Stages keep their shares after they are inlined into their pipeline.
// RUN: %cc -O2 %s -o %t && nm %t | not grep -E ' (decode|filter|encode)'
// RUN: %shares frame free,pinned,busy %t
#include "truth.h"

static void decode(void) {
  SPIN(500 * US);
}
static void filter(void) {
  SPIN(3000 * US);
}
static void encode(void) {
  SPIN(1500 * US);
}

PROF_PIPELINE static void frame(void) {
  TIMED(0, "frame/decode", decode());
  TIMED(1, "frame/filter", filter());
  TIMED(2, "frame/encode", encode());
}

int main(void) {
  for (long long end = now_ns() + (1100 * MS); now_ns() < end;)
    frame();
  truth_print();
}
