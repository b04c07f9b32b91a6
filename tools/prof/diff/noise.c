#include "diff/noise.h"

#include "model/confidence.h"
#include "model/histogram.h"

#include <math.h>

static double square(double value) {
  return value * value;
}

// The variance of one run's time. A bucket's runs are taken to be spread evenly over the part of
// it that lies between the exact minimum and maximum.
static double histogram_variance(const struct profile_pipeline *pipeline) {
  double runs = 0;
  double mean_ns = 0;
  double squares = 0;
  for (size_t i = 0; i < pipeline->bucket_count; i++) {
    const struct profile_bucket *bucket = &pipeline->buckets[i];
    double low_ns = fmax((double)histogram_floor_ns(bucket->index), (double)pipeline->min_ns);
    double high_ns = (double)histogram_ceiling_ns(bucket->index);
    if (pipeline->max_ns)
      high_ns = fmin(high_ns, (double)pipeline->max_ns);
    double added = (double)bucket->runs;
    double distance = ((low_ns + high_ns) / 2) - mean_ns;
    squares += (square(distance) * runs * added / (runs + added)) +
               (added * square(high_ns - low_ns) / 12);
    mean_ns += distance * added / (runs + added);
    runs += added;
  }
  return runs > 1 ? squares / (runs - 1) : 0;
}

// Runs in one process share its memory layout and the machine's mood, so they understate the
// noise. Where several processes were merged, the variation among them is used if it is larger.
struct estimate noise_of_run(const struct profile_pipeline *pipeline) {
  if (!pipeline || !pipeline->runs)
    return (struct estimate){0};
  if (pipeline->thread_count) {
    double sources = pipeline->source_count ? pipeline->source_count : 1;
    return (struct estimate){(double)pipeline->wall_ns / sources,
                             square((double)pipeline->spread.deviation_ns) / sources, sources - 1};
  }
  double runs = (double)pipeline->runs;
  struct estimate run = {.ns = (double)pipeline->wall_ns / runs};
  if (pipeline->bucket_count) {
    run.variance = histogram_variance(pipeline) / runs;
    run.freedom = runs - 1;
  }
  double sources = pipeline->source_count;
  if (sources > 1 && square((double)pipeline->run_deviation_ns) / sources >= run.variance) {
    run.variance = square((double)pipeline->run_deviation_ns) / sources;
    run.freedom = sources - 1;
  }
  return run;
}

// Welch and Satterthwaite's degrees of freedom for a sum of two variances.
static double joint_freedom(struct estimate a, struct estimate b) {
  double doubt = (a.freedom > 0 ? square(a.variance) / a.freedom : 0) +
                 (b.freedom > 0 ? square(b.variance) / b.freedom : 0);
  return doubt > 0 ? square(a.variance + b.variance) / doubt : INFINITY;
}

// A part is a sampled share times a measured run, and has the noise of both.
struct estimate noise_of_part(const struct profile_pipeline *pipeline, struct estimate run,
                              uint64_t ns) {
  struct share share = confidence_share(pipeline, ns);
  struct estimate scaled = {run.ns * share.value, run.variance * square(share.value), run.freedom};
  struct estimate sampled = {.variance = square(run.ns * (share.high - share.low) / 2 / 1.96)};
  return (struct estimate){scaled.ns, scaled.variance + sampled.variance,
                           run.freedom > 0 ? joint_freedom(scaled, sampled) : 0};
}

// The 97.5th percentile of Student's t, to 1%. Small degrees of freedom are rounded down.
static double student_t(double freedom) {
  static const double small[] = {12.71, 12.71, 4.30, 3.18, 2.78};
  return freedom < 5 ? small[(int)freedom] : 1.96 + (2.4 / freedom) + (3 / square(freedom));
}

struct change noise_compare(struct estimate old, struct estimate new) {
  return (struct change){.old_ns = old.ns,
                         .new_ns = new.ns,
                         .noise_ns =
                             student_t(joint_freedom(old, new)) * sqrt(old.variance + new.variance),
                         .noise_known = old.freedom > 0 && new.freedom > 0};
}

bool noise_is_exceeded(struct change change) {
  return fabs(change.new_ns - change.old_ns) > change.noise_ns;
}

const char *noise_verdict(struct change change) {
  if (!noise_is_exceeded(change))
    return "same";
  return change.new_ns > change.old_ns ? "slower" : "faster";
}

double noise_percent(struct change change, double ns) {
  return change.old_ns > 0 ? 100 * ns / change.old_ns : NAN;
}
