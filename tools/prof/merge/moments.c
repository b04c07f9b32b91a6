#include "merge/moments.h"

#include <math.h>

// Joins two groups' means and squares, which unlike raw sums of squares lose no precision when
// the times are large and close.
void moments_add(struct moments *moments, struct profile_spread spread, uint64_t count,
                 uint32_t first) {
  if (!count)
    return;
  if (!moments->count || spread.min_ns < moments->min_ns)
    moments->min_ns = spread.min_ns;
  if (!moments->count || spread.max_ns > moments->max_ns) {
    moments->max_ns = spread.max_ns;
    moments->slowest = first + spread.slowest;
  }
  double before = (double)moments->count;
  double added = (double)count;
  double distance = (double)spread.mean_ns - moments->mean_ns;
  double deviation = (double)spread.deviation_ns;
  moments->squares += ((added - 1) * deviation * deviation) +
                      (distance * distance * before * added / (before + added));
  moments->mean_ns += distance * added / (before + added);
  moments->count += count;
}

static uint64_t whole_ns(double ns) {
  return ns < 0x1p63 ? (uint64_t)llround(ns) : INT64_MAX;
}

struct profile_spread moments_spread(struct moments moments, uint64_t count) {
  moments_add(&moments, (struct profile_spread){0}, count - moments.count, 0);
  return (struct profile_spread){
      .min_ns = moments.min_ns,
      .mean_ns = whole_ns(moments.mean_ns),
      .max_ns = moments.max_ns,
      .deviation_ns = count > 1 ? whole_ns(sqrt(moments.squares / (double)(count - 1))) : 0,
      .slowest = moments.slowest};
}
