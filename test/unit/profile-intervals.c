// The 95% interval of a share covers the truth about that often, even with few samples.
#include "check.h"
#include "model/confidence.h"

// The exact probability, over every count of samples that the row could get.
static double coverage(uint64_t samples, double truth) {
  struct profile_pipeline pipeline = {.samples = samples, .wall_ns = samples};
  double n = (double)samples;
  double covered = 0;
  for (uint64_t hits = 0; hits <= samples; hits++) {
    double k = (double)hits;
    struct share share = confidence_share(&pipeline, hits);
    CHECK(share.low >= 0 && share.low <= share.value && share.value <= share.high);
    if (share.low <= truth && truth <= share.high)
      covered += exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) + (k * log(truth)) +
                     ((n - k) * log(1 - truth)));
  }
  return covered;
}

int main(void) {
  static const uint64_t sizes[] = {3, 5, 10, 30, 100, 1000};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    double mean = 0;
    for (int percent = 1; percent < 100; percent++)
      mean += coverage(sizes[i], percent / 100.0) / 99;
    CHECK_NEAR(mean, 0.95, 0.01);
  }

  struct profile_pipeline weighted = {.samples = 10000, .effective_samples = 10, .wall_ns = 100};
  CHECK_NEAR(confidence_share(&weighted, 0).high, 0.2775, 0.0001);
}
