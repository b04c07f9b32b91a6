#include "features/overhead/speed.h"

#include "base/platform.h"

enum { TRIES = 3, ADDITIONS = 4096, CHAINS = 4, CLOCK_READS = 8 };

static struct speed sum;
static uint64_t probe_count;

// Four at a time, so that it slows down as the program does when its core has a busy sibling.
static void run_additions(void) {
  uint64_t sums[CHAINS] = {1, 2, 3, 4};
#pragma GCC unroll 8
  for (int i = 0; i < ADDITIONS / CHAINS; i++) {
    sums[0] += sums[0];
    sums[1] += sums[1];
    sums[2] += sums[2];
    sums[3] += sums[3];
    __asm__ volatile("" : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3]));
  }
}

static void read_clock(void) {
  for (int i = 1; i < CLOCK_READS; i++)
    platform_clock_ns(CLOCK_MONOTONIC);
}

static double least_time_ns(void (*work)(void)) {
  uint64_t least_ns = NEVER_NS;
  for (int i = 0; i < TRIES; i++) {
    uint64_t start_ns = platform_clock_ns(CLOCK_MONOTONIC);
    work();
    uint64_t ns = platform_clock_ns(CLOCK_MONOTONIC) - start_ns;
    least_ns = ns < least_ns ? ns : least_ns;
  }
  return (double)least_ns;
}

void speed_probe(void) {
  double clock_read_ns = least_time_ns(read_clock) / CLOCK_READS;
  double adding_ns = least_time_ns(run_additions) - clock_read_ns;
  sum.addition_ns += adding_ns > 0 ? adding_ns / ADDITIONS : 0;
  sum.clock_read_ns += clock_read_ns;
  probe_count++;
}

struct speed speed_mean(void) {
  double count = probe_count ? (double)probe_count : 1;
  return (struct speed){sum.addition_ns / count, sum.clock_read_ns / count};
}
