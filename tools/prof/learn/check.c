// Compares the finished model with the runs that it came from.
#include "learn/forecast.h"
#include "learn/learner.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_CHECKED_RUNS = 400 };

struct comparison {
  double excess; // the logarithm of a run's time over its prediction
  double predicted_ns;
};

static int compare_excesses(const void *a, const void *b) {
  double difference =
      ((const struct comparison *)a)->excess - ((const struct comparison *)b)->excess;
  return (difference > 0) - (difference < 0);
}

static size_t compare_runs(const struct recording *recording, struct comparison *comparisons) {
  size_t count = 0;
  size_t checked =
      recording->run_count < MOST_CHECKED_RUNS ? recording->run_count : MOST_CHECKED_RUNS;
  for (size_t i = 0; i < checked; i++) {
    const struct run *run = &recording->runs[i * recording->run_count / checked];
    struct forecast forecast = forecast_open(recording->model, run->parameters);
    forecast_run(&forecast);
    if (!forecast.error)
      comparisons[count++] =
          (struct comparison){log((run->wall_ns + 1) / (forecast.total_ns + 1)), forecast.total_ns};
    forecast_free(&forecast);
  }
  return count;
}

static bool is_decided(const struct node *first) {
  for (const struct node *node = first; node; node = node->next) {
    const struct fit *fit = node_fit(node, node->kind == NODE_LOOP ? ROLE_TRIPS : ROLE_WHEN);
    if (!node->is_beside && ((fit && !fit->is_exact) || !is_decided(node->body)))
      return false;
  }
  return true;
}

// Each part's time leaves out its rare delays, but a run of many parts seldom escapes them all. So
// this is the median excess, with long runs counting for more.
static double find_stray(struct comparison *comparisons, size_t count) {
  qsort(comparisons, count, sizeof *comparisons, compare_excesses);
  double left_ns = 0;
  for (size_t i = 0; i < count; i++)
    left_ns += comparisons[i].predicted_ns / 2;
  size_t middle = 0;
  while (middle + 1 < count && (left_ns -= comparisons[middle].predicted_ns) > 0)
    middle++;
  double stray = expm1(comparisons[middle].excess);
  return stray > 0.01 ? fmin(stray, 1) : 0;
}

// The scatter is the 90th percentile, widened as if to the 95th of a normal spread, so that a few
// runs of warm-up stay outside it.
void check_against_runs(struct recording *recording) {
  struct pipeline_model *model = recording->model;
  struct comparison comparisons[MOST_CHECKED_RUNS];
  size_t count = compare_runs(recording, comparisons);
  if (!count)
    return;
  if (count >= 10 && model->events > 2 * model->runs && node_fit(model->root, ROLE_AFTER) &&
      is_decided(model->root))
    model->stray = find_stray(comparisons, count);
  double deviations[MOST_CHECKED_RUNS];
  for (size_t i = 0; i < count; i++)
    deviations[i] = fabs(comparisons[i].excess - log1p(model->stray));
  sort_numbers(deviations, count);
  model->scatter = fmin(1.2 * deviations[(size_t)round(0.9 * (double)(count - 1))], 20);
}
