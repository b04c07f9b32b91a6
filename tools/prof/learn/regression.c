// Splits the points where separate curves predict clearly better than one: by a categorical
// parameter, at a branch's guard, or at a threshold where the behaviour changes.
#include "learn/fitting.h"

#include "learn/promise.h"
#include "support/failure.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_POINTS = 300, MAX_SPLIT_DEPTH = 3, REGIME_VALUES = 4, MOST_THRESHOLDS = 8 };

// With more variables than these few, only the most promising splits are tried. With enough points
// to tell, each must also stand this far above chance.
enum { FEW_VARIABLES = 2, PROMISING_SPLITS = 3, TELLING_POINTS = 60, LEAST_PROMISE = 4 };

// Each test takes its points from those that the earlier ones left.
struct split {
  const struct formula *tests[MAX_CATEGORIES];
  size_t test_count;
  double complexity;
};

struct candidate {
  struct split split;
  size_t column; // that its tests look at; 0 for a hint
  double promise;
};

struct candidates {
  struct candidate *items;
  size_t count;
};

struct search {
  const struct hints *hints;
  bool is_time;
};

static struct curve fit_tree(const struct search *search, struct points points, int depth);

// One run of one setting cannot be checked, so it is not allowed to look like a perfect fit.
static struct curve fit_parts(const struct search *search, struct points points,
                              const struct split *split, size_t first, int depth) {
  if (first == split->test_count) {
    struct curve curve = fit_tree(search, points, depth);
    if (points.count == 1 && points.items[0].count < 2)
      curve.error = 0.1;
    return curve;
  }
  struct points sides[2];
  points_split(points, split->tests[first], sides);
  if (!sides[0].count || !sides[1].count)
    return (struct curve){.error = INFINITY};
  struct curve yes = fit_parts(search, sides[0], split, split->test_count, depth);
  struct curve no = fit_parts(search, sides[1], split, first + 1, depth);
  if (!yes.formula || !no.formula)
    return (struct curve){.error = INFINITY};
  double share = (double)sides[0].count / (double)points.count;
  return (struct curve){.formula = formula_if(split->tests[first], yes.formula, no.formula),
                        .error = (share * yes.error) + ((1 - share) * no.error),
                        .complexity = fmax(yes.complexity, no.complexity)};
}

struct choice {
  struct split split;
  double score;
};

static void consider(const struct search *search, struct points points, struct split split,
                     struct choice *best) {
  if (best->score <= curve_best_score(split.complexity, points))
    return;
  struct curve curve = fit_parts(search, points, &split, 0, 0);
  double score = curve_score(curve.error, curve.complexity + split.complexity, points);
  if (score < best->score)
    *best = (struct choice){split, score};
}

// Where a split into categories is the best so far, one of them against the rest may do as well.
static void consider_categories(const struct search *search, struct points points,
                                const struct candidate *candidate, struct choice *best) {
  size_t count = 0;
  double *values = points_distinct(points, candidate->column, &count);
  for (size_t i = 0; i < count && best->split.test_count == count - 1; i++) {
    const struct formula *test = points_equality(points, candidate->column, values[i]);
    consider(search, points, (struct split){{test}, 1, candidate->split.complexity - 2}, best);
  }
  free(values);
}

static void propose(struct candidates *candidates, struct split split, size_t column) {
  candidates->items = must_extend(candidates->items, candidates->count, sizeof *candidates->items);
  candidates->items[candidates->count++] = (struct candidate){split, column, 0};
}

// `thresholds` is about how many to propose.
static void propose_column(struct candidates *candidates, struct points points, size_t column,
                           size_t thresholds) {
  const struct variable *variable = points_variable(points, column);
  size_t count = 0;
  double *values = points_distinct(points, column, &count);
  // A few small whole numbers are as likely to name variants as to measure something.
  bool is_categorical = variable->text_count || variable->distinct == 2 ||
                        (variable->distinct && variable->distinct <= 4 && variable->most <= 8);
  if (is_categorical && count > 1 && count <= MAX_CATEGORIES) {
    struct split split = {.test_count = count - 1, .complexity = variable->text_count ? 4 : 8};
    for (size_t i = 0; i < split.test_count; i++)
      split.tests[i] = points_equality(points, column, values[i]);
    propose(candidates, split, column);
  } else if (thresholds && !variable->text_count) {
    size_t step = 1 + (count / (thresholds + (2 * (size_t)REGIME_VALUES)));
    for (size_t i = REGIME_VALUES; i + REGIME_VALUES <= count; i += step) {
      const struct formula *test =
          threshold_between(formula_variable(column), values[i - 1], values[i]);
      propose(candidates, (struct split){{test}, 1, 12}, column);
    }
  }
  free(values);
}

static int by_promise(const void *a, const void *b) {
  double first = ((const struct candidate *)a)->promise;
  double second = ((const struct candidate *)b)->promise;
  return (first < second) - (first > second);
}

static void keep_promising(struct candidates *candidates, struct points points,
                           const struct formula *whole) {
  for (size_t i = 0; i < candidates->count; i++) {
    struct candidate *each = &candidates->items[i];
    each->promise =
        split_promise(points, whole, each->split.tests, each->split.test_count, each->column);
  }
  if (candidates->count)
    qsort(candidates->items, candidates->count, sizeof *candidates->items, by_promise);
  size_t kept = 0;
  while (kept < candidates->count && kept < PROMISING_SPLITS &&
         (points.count < TELLING_POINTS || candidates->items[kept].promise > LEAST_PROMISE))
    kept++;
  candidates->count = kept;
}

// From malloc.
static struct candidates list_splits(const struct search *search, struct points points,
                                     const struct formula *whole, bool with_thresholds) {
  struct candidates candidates = {0};
  size_t varying = 0;
  for (size_t column = 0; column < points.width; column++)
    varying += points_vary(points, column);
  bool is_screened = varying > FEW_VARIABLES;
  // Screening is cheap enough to look between every two values.
  size_t thresholds = is_screened ? points.count : MOST_THRESHOLDS;
  for (size_t i = 0; i < search->hints->test_count; i++)
    propose(&candidates, (struct split){{search->hints->tests[i]}, 1, 5}, 0);
  for (size_t column = 0; column < points.width; column++)
    propose_column(&candidates, points, column, with_thresholds ? thresholds : 0);
  if (is_screened)
    keep_promising(&candidates, points, whole);
  return candidates;
}

static struct curve fit_tree(const struct search *search, struct points points, int depth) {
  struct points sample = points_sample(points, MOST_POINTS);
  struct curve whole = terms_fit(sample, search->is_time);
  double score = curve_score(whole.error, whole.complexity, sample);
  if (!depth || score <= 1.15 * curve_best_score(whole.complexity, sample))
    return whole;
  struct choice best = {.score = score};
  // A threshold is looked for only where noise does not account for the error.
  bool misfits = depth == MAX_SPLIT_DEPTH && whole.error > 0.05 &&
                 score > 3 * curve_score(0, whole.complexity, sample);
  struct candidates candidates = list_splits(search, sample, whole.formula, misfits);
  for (size_t i = 0; i < candidates.count; i++) {
    consider(search, sample, candidates.items[i].split, &best);
    if (candidates.items[i].split.test_count > 1)
      consider_categories(search, sample, &candidates.items[i], &best);
  }
  free(candidates.items);
  if (!best.split.test_count)
    return whole;
  struct curve parts = fit_parts(search, points, &best.split, 0, depth - 1);
  parts.constant_error = whole.constant_error;
  parts.complexity += best.split.complexity;
  return parts.formula ? parts : whole;
}

struct curve regression_fit(struct points points, const struct hints *hints, bool is_time) {
  return fit_tree(&(struct search){hints, is_time}, points, MAX_SPLIT_DEPTH);
}
