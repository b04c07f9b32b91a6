// To run by hand on a GPU; see docs/reference/devices.md. A step writes 9,680 bytes in 4 calls,
// and reads 8,888 in 4.
#include "prof.h"

static double a[1000], b[100];

PROF_PIPELINE static void step(void) {
#pragma acc parallel loop copyin(b) copyout(a)
  for (int i = 0; i < 1000; i++)
    a[i] = b[i % 100] + 1;
#pragma acc data copy(b)
  {
#pragma acc parallel loop copy(b) async(1)
    for (int i = 0; i < 100; i++)
      b[i]++;
#pragma acc update self(b[0 : 10]) wait(1)
#pragma acc update device(b[0 : 10])
  }
#pragma acc enter data copyin(a)
#pragma acc exit data copyout(a[0 : 1])
}

int main(void) {
  step();
  step();
  return b[0] != 2 || a[999] != 2;
}
