// A large block that is allocated and freed in every run is faulted in again each time.
//
// RUN: %cc -O2 %opt(pipeline=step) %s -o %t
// RUN: %advises(page_faults)
// RUN: env OMP_WAIT_POLICY=passive %profile %t page_faults mended
// RUN: jq -e '.omp_wait_policy == "passive" and .usage.peak_pages > 0' %t.json
#include <stdlib.h>
#include <sys/prctl.h>

enum { BYTES = 40 << 20, STRIDE = 4096, RUNS = 12 };

static char *kept;

void step(void) {
  volatile char *block = kept ? kept : malloc(BYTES);
  for (long i = 0; block && i < BYTES; i += STRIDE)
    block[i] = 1;
  if (!kept)
    free((char *)block);
}

int main(int count, char **words) {
  (void)words;
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0); // a huge page takes one fault for hundreds
  kept = count > 2 ? malloc(BYTES) : NULL;
  for (int i = 0; i < RUNS; i++)
    step();
}
