// Percentiles from the histogram are within 2% of the true ones, and within the extremes.
#include "check.h"
#include "model/histogram.h"
#include "model/profile.h"

enum { RUNS = 1000 };

// The runs are given in ascending order.
static struct profile_pipeline derive(const uint64_t *runs_ns, size_t count) {
  struct profile_bucket buckets[RUNS];
  struct profile_pipeline pipeline = {
      .buckets = buckets, .min_ns = runs_ns[0], .max_ns = runs_ns[count - 1]};
  for (size_t i = 0; i < count; i++) {
    uint32_t index = histogram_bucket(runs_ns[i]);
    if (!i || index != buckets[pipeline.bucket_count - 1].index)
      buckets[pipeline.bucket_count++] = (struct profile_bucket){index, 0};
    buckets[pipeline.bucket_count - 1].runs++;
  }
  profile_derive(&pipeline);
  pipeline.buckets = NULL;
  return pipeline;
}

int main(void) {
  uint64_t runs_ns[RUNS];
  for (uint64_t scale = 1; scale < 1000000000000; scale += 1 + (scale / 7)) {
    for (uint64_t i = 0; i < RUNS; i++)
      runs_ns[i] = scale * (i + 1) * (i + 1);
    struct profile_pipeline spread = derive(runs_ns, RUNS);
    CHECK_NEAR(spread.p50_ns, runs_ns[499], 0.02 * (double)runs_ns[499]);
    CHECK_NEAR(spread.p99_ns, runs_ns[989], 0.02 * (double)runs_ns[989]);

    for (size_t i = 0; i < RUNS; i++)
      runs_ns[i] = scale;
    struct profile_pipeline even = derive(runs_ns, RUNS);
    CHECK_EQ(even.p50_ns, scale);
    CHECK_EQ(even.p99_ns, scale);
  }

  // One slow run in a hundred is past p99; two are not.
  for (size_t i = 0; i < 100; i++)
    runs_ns[i] = i < 99 ? 10 : 5000;
  CHECK_EQ(derive(runs_ns, 100).p99_ns, 10);
  runs_ns[98] = 5000;
  CHECK_NEAR(derive(runs_ns, 100).p99_ns, 5000, 100);
}
