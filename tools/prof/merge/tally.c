#include "merge/tally.h"

#include <math.h>

// Joins two groups' means and squares, which unlike raw sums of squares lose no precision when
// the times are large and close.
void tally_add(struct tally *tally, struct profile_spread spread, uint64_t count, uint32_t first) {
  if (!count)
    return;
  if (!tally->count || spread.min_ns < tally->min_ns)
    tally->min_ns = spread.min_ns;
  if (!tally->count || spread.max_ns > tally->max_ns) {
    tally->max_ns = spread.max_ns;
    tally->slowest = first + spread.slowest;
  }
  double before = (double)tally->count;
  double added = (double)count;
  double distance = (double)spread.mean_ns - tally->mean_ns;
  double deviation = (double)spread.deviation_ns;
  tally->squares += ((added - 1) * deviation * deviation) +
                    (distance * distance * before * added / (before + added));
  tally->mean_ns += distance * added / (before + added);
  tally->count += count;
}

static uint64_t whole_ns(double ns) {
  return ns < 0x1p63 ? (uint64_t)llround(ns) : INT64_MAX;
}

struct profile_spread tally_spread(struct tally tally, uint64_t count) {
  tally_add(&tally, (struct profile_spread){0}, count - tally.count, 0);
  return (struct profile_spread){
      .min_ns = tally.min_ns,
      .mean_ns = whole_ns(tally.mean_ns),
      .max_ns = tally.max_ns,
      .deviation_ns = count > 1 ? whole_ns(sqrt(tally.squares / (double)(count - 1))) : 0,
      .slowest = tally.slowest};
}
