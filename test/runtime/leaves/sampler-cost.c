// Nearly all the CPU time of a program that sleeps is the sampler's, and the estimate says so.
// RUN: %cc -O2 %s -o %t && %profile %t
// RUN: jq -e '.overhead | .sampler_ns > .cpu_ns / 3 and .sampler_ns > 4 * (.other_ns // 0)' %t.json
#include <unistd.h>

int main(void) {
  sleep(1);
}
