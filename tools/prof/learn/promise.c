#include "learn/promise.h"

#include "support/failure.h"

#include <math.h>
#include <stdlib.h>

enum { ONE, FITTED, ALONG, MISS, TERMS };

// The sums of each term times each other.
struct moments {
  double of[TERMS][TERMS];
};

static double signed_log(double value) {
  return copysign(log1p(fabs(value)), value);
}

// Regresses the misses on the other terms by elimination. Returns the sum of squares that is left,
// and counts the terms that were of use.
static double unexplained(struct moments moments, double *used) {
  double negligible[MISS];
  for (int term = 0; term < MISS; term++)
    negligible[term] = 1e-9 * moments.of[term][term];
  for (int pivot = 0; pivot < MISS; pivot++) {
    if (!(moments.of[pivot][pivot] > negligible[pivot]))
      continue;
    ++*used;
    for (int row = pivot + 1; row < TERMS; row++)
      for (int column = pivot + 1; column < TERMS; column++)
        moments.of[row][column] -=
            moments.of[row][pivot] * moments.of[pivot][column] / moments.of[pivot][pivot];
  }
  return moments.of[MISS][MISS];
}

static void add_point(struct moments *moments, const double *terms) {
  for (int row = 0; row < TERMS; row++)
    for (int column = 0; column < TERMS; column++)
      moments->of[row][column] += terms[row] * terms[column];
}

// If the parts do not differ, the points times the share of the misses that separate regressions
// explain follows a chi-squared law, whose degrees of freedom are the coefficients that they add.
double split_promise(struct points points, const struct formula *curve,
                     const struct formula *const *tests, size_t test_count, size_t column) {
  struct moments whole = {0};
  struct moments *parts = must_allocate(test_count + 1, sizeof *parts);
  for (const struct point *point = points.items; point < points.items + points.count; point++) {
    double fitted = formula_value(curve, point->row);
    if (!isfinite(fitted))
      continue;
    const double terms[TERMS] = {
        [ONE] = 1,
        [FITTED] = signed_log(fitted),
        [ALONG] = signed_log(point->row[column]),
        [MISS] = copysign(relative_error(fitted, point->value), point->value - fitted)};
    size_t part = 0;
    while (part < test_count && formula_value(tests[part], point->row) == 0)
      part++;
    add_point(&parts[part], terms);
    add_point(&whole, terms);
  }
  double shared = 0;
  double separate = 0;
  double before = unexplained(whole, &shared);
  double after = 0;
  for (size_t part = 0; part <= test_count; part++)
    after += unexplained(parts[part], &separate);
  free(parts);
  double freedom = separate - shared;
  if (freedom < 1 || !(before > 0))
    return -INFINITY;
  return ((whole.of[ONE][ONE] * (1 - (after / before))) - freedom) / sqrt(2 * freedom);
}
