#include "model/confidence.h"

#include "model/units.h"

#include <stdio.h>
#include <string.h>

enum {
  FEW_SAMPLES = 100,     // an even split is then known to 10 points
  ENOUGH_SAMPLES = 1000, // and then to 3
  HIGHEST_RATE_HZ = 100000,
  QUOTED_NAME_BYTES = 60
};

// Newton's method, which falls towards the root from above. The runtime does not link libm.
static double square_root(double square) {
  if (square <= 0)
    return 0;
  double root = square > 1 ? square : 1;
  for (;;) {
    double next = (root + (square / root)) / 2;
    if (!(next < root))
      return root;
    root = next;
  }
}

uint64_t confidence_samples(const struct profile_pipeline *pipeline) {
  return pipeline->effective_samples ? pipeline->effective_samples : pipeline->samples;
}

// Wilson's score interval. Unlike value +- 1.96 standard errors, it keeps its width when a row has
// none or all of a few samples. A tick that is split among threads gives a row a fraction between 0
// and 1, which varies less than the all-or-nothing draw assumed here, so the interval errs wide.
struct share confidence_share(const struct profile_pipeline *pipeline, uint64_t ns) {
  const double z = 1.959964;
  double p = ns < pipeline->wall_ns ? (double)ns / (double)pipeline->wall_ns : (double)(ns > 0);
  double n = (double)confidence_samples(pipeline);
  double centre = ((n * p) + (z * z / 2)) / (n + (z * z));
  double margin = z * square_root((n * p * (1 - p)) + (z * z / 4)) / (n + (z * z));
  return (struct share){p, p > 0 && centre > margin ? centre - margin : 0,
                        p < 1 && centre + margin < 1 ? centre + margin : 1};
}

// The first of 1, 2, 5, 10, 20... that is at least `value`.
static uint64_t round_up(double value) {
  uint64_t power = 1;
  while (value > 5 * (double)power && power < UINT64_MAX / 100)
    power *= 10;
  if (value <= (double)power)
    return power;
  return value <= 2 * (double)power ? 2 * power : 5 * power;
}

static void add_remedy(const struct profile *profile, const struct profile_pipeline *pipeline,
                       struct confidence_warning *warning) {
  double wall_s = (double)pipeline->wall_ns / 1e9;
  uint64_t rate_hz = round_up(ENOUGH_SAMPLES / wall_s);
  size_t used = strlen(warning->text);
  char *end = warning->text + used;
  size_t room = sizeof warning->text - used;
  if (rate_hz <= HIGHEST_RATE_HZ && (double)rate_hz > profile->rate_hz)
    snprintf(end, room, " Run it for longer, or set PROF_RATE=%u.", (unsigned)rate_hz);
  else if (profile->rate_hz < HIGHEST_RATE_HZ)
    snprintf(end, room, " Run it for longer, and raise PROF_RATE.");
  else
    snprintf(end, room, " Run it for longer.");
}

bool confidence_had_no_sampler(const struct profile *profile) {
  for (size_t i = 0; i < profile->warning_count; i++)
    if (strcmp(profile->warnings[i].code, "no_sampler") == 0)
      return true;
  return false;
}

bool confidence_warn(const struct profile *profile, struct confidence_warning *warning) {
  const struct profile_pipeline *longest = NULL;
  uint64_t count = 0;
  for (size_t i = 0; i < profile->pipeline_count; i++) {
    const struct profile_pipeline *pipeline = &profile->pipelines[i];
    if (!pipeline->wall_ns || confidence_samples(pipeline) >= FEW_SAMPLES)
      continue;
    count++;
    if (!longest || pipeline->wall_ns > longest->wall_ns)
      longest = pipeline;
  }
  if (!longest || confidence_had_no_sampler(profile))
    return false;

  char others[96] = "";
  if (count > 1)
    snprintf(others, sizeof others, ", and in %s",
             figure_things(count - 1, "other pipeline", "other pipelines").text);
  snprintf(warning->text, sizeof warning->text,
           "Too few samples in %.*s (%s%s)%s: shares are rough, but run times are exact.",
           QUOTED_NAME_BYTES, longest->process ? "the process" : longest->name,
           confidence_samples(longest) < longest->samples ? "worth " : "",
           figure_count(confidence_samples(longest)).text, others);
  add_remedy(profile, longest, warning);
  return true;
}
