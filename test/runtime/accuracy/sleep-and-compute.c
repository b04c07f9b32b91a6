// A sampler that gets the core when the program sleeps must not see more sleep than there is.
// RUN: %cc -O2 %s -o %t
// RUN: %shares step free,pinned,busy %t
#include <unistd.h>

#include "truth.h"

static void early(void) {
  SPIN(450 * US);
}
static void late(void) {
  SPIN(250 * US);
}

PROF_PIPELINE static void step(void) {
  TIMED(0, "step/early", early());
  TIMED(1, "step/late", late());
  TIMED(2, "step/usleep", usleep(250));
}

int main(void) {
  for (long long end = now_ns() + (1100 * MS); now_ns() < end;)
    step();
  truth_print();
}
