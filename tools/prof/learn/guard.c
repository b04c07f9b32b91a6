// A decision tree over the variables, their products, ratios and remainders. A test stays only if
// it takes fewer bits to write down than it saves, so that a random branch is not learned by heart.
#include "learn/fitting.h"

#include "learn/store.h"
#include "support/failure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_POINTS = 4096, MAX_TREE_DEPTH = 8 };

struct tree {
  const struct formula *test; // null in a leaf
  struct tree *sides[2];
  double bits;
  size_t tests;
  bool is_pure; // and decided by plain tests of one variable
};

struct feature {
  const struct formula *formula;
  double bits;
  bool has_thresholds, has_equality;
  bool starts_at_zero; // as trips and remainders do, so a test for that is the likely one
};

struct search {
  size_t arm_count;
  struct feature *features;
  size_t feature_count;
  const struct hints *hints;
  bool takes_only_variables;
  double *all, *part, *rest; // a weight for each arm
};

struct candidate {
  const struct feature *feature;
  double low, high; // equal for an equality
  double bits, total_bits;
};

struct entry {
  double value, weight;
  size_t arm;
};

// Repeats show that a choice is no accident, but say nothing more about other settings.
static double weight_of(const struct point *point) {
  return point->count > 1 ? 2 : 1;
}

// To say which arm each visit took, and in a mixed leaf what the shares are. The 4 more make a
// split that leaves a mixture earn more than a search among many tests finds by luck.
static double entropy_bits(const double *weights, size_t count) {
  double total = 0;
  double bits = 0;
  for (size_t i = 0; i < count; i++) {
    total += weights[i];
    bits -= weights[i] > 0 ? weights[i] * log2(weights[i]) : 0;
  }
  bits += total > 0 ? total * log2(total) : 0;
  return bits > 1e-6 ? bits + 4 + ((double)(count - 1) * log2(total) / 2) : 0;
}

static void add_feature(struct search *search, struct feature feature) {
  search->features = must_extend(search->features, search->feature_count, sizeof feature);
  search->features[search->feature_count++] = feature;
}

static void add_remainder(struct search *search, const struct formula *x, const struct formula *k,
                          double bits) {
  add_feature(search, (struct feature){formula_of(OP_MODULO, x, k), bits, false, true, true});
}

static void list_features(struct search *search, struct points points, const struct hints *hints) {
  static const double periods[] = {2, 3, 4, 5, 6, 7, 8, 10, 16, 32, 64, 100, 128, 256, 1000, 1024};
  for (size_t a = 0; a < points.width; a++) {
    const struct variable *variable = points_variable(points, a);
    const struct formula *x = formula_variable(a);
    bool is_trip = variable->kind == VARIABLE_TRIP;
    if (!points_vary(points, a) || variable->text_count > 4 * MAX_CATEGORIES)
      continue;
    add_feature(search, (struct feature){x, 1, !variable->text_count, true,
                                         variable->kind != VARIABLE_PARAMETER});
    if (variable->text_count || variable->kind == VARIABLE_TRIPS_LEFT)
      continue;
    for (size_t i = 0; i < sizeof periods / sizeof *periods; i++)
      add_remainder(search, x, formula_number(periods[i]), (is_trip ? 3 : 6) + (0.1 * (double)i));
    for (size_t i = 0; i < hints->constant_count; i++)
      add_remainder(search, x, formula_number(hints->constants[i]), 4);
    for (size_t b = 0; b < points.width; b++) {
      const struct variable *other = points_variable(points, b);
      const struct formula *y = formula_variable(b);
      if (b == a || other->text_count || other->kind != VARIABLE_PARAMETER ||
          !points_vary(points, b))
        continue;
      if (b < a)
        add_feature(search, (struct feature){formula_of(OP_MULTIPLY, y, x), 3, true, false, false});
      if (other->least > 0)
        add_remainder(search, x, y, 4);
      if (other->least > 0 && is_trip)
        add_remainder(search, formula_of(OP_ADD, x, formula_number(1)), y, 5);
      if (other->least > 0 && (b > a || is_trip || variable->least <= 0))
        add_feature(search, (struct feature){formula_of(OP_DIVIDE, x, y), 3, true, true, false});
    }
  }
}

static int compare_entries(const void *a, const void *b) {
  double difference = ((const struct entry *)a)->value - ((const struct entry *)b)->value;
  return (difference > 0) - (difference < 0);
}

static void consider(struct search *search, const double *part, struct candidate candidate,
                     struct candidate *best) {
  for (size_t arm = 0; arm < search->arm_count; arm++)
    search->rest[arm] = search->all[arm] - part[arm];
  double left =
      entropy_bits(part, search->arm_count) + entropy_bits(search->rest, search->arm_count);
  candidate.total_bits = candidate.bits + left;
  if (candidate.total_bits < best->total_bits)
    *best = candidate;
}

static void scan(struct search *search, const struct feature *feature, struct entry *entries,
                 size_t count, struct candidate *best) {
  qsort(entries, count, sizeof *entries, compare_entries);
  double distinct = 1;
  for (size_t i = 1; i < count; i++)
    distinct += entries[i].value != entries[i - 1].value;
  double *below = must_allocate(search->arm_count, sizeof *below);
  for (size_t i = 0; i < count && distinct > 1;) {
    double value = entries[i].value;
    memset(search->part, 0, search->arm_count * sizeof *search->part);
    for (; i < count && entries[i].value == value; i++) {
      search->part[entries[i].arm] += entries[i].weight;
      below[entries[i].arm] += entries[i].weight;
    }
    // Equality with the first or last value is a threshold too, and more likely meant as one.
    bool is_natural = !feature->has_thresholds || distinct == 2 || value == 0;
    double bits = feature->bits + log2(distinct - 1);
    double equality_bits =
        feature->starts_at_zero && value == 0 ? feature->bits : bits + (is_natural ? 0 : 1);
    if (feature->has_equality)
      consider(search, search->part, (struct candidate){feature, value, value, equality_bits, 0},
               best);
    if (feature->has_thresholds && i < count)
      consider(search, below, (struct candidate){feature, value, entries[i].value, bits, 0}, best);
  }
  free(below);
}

static struct candidate best_test(struct search *search, struct points points) {
  struct candidate best = {.total_bits = INFINITY};
  struct entry *entries = must_allocate(points.count, sizeof *entries);
  for (size_t f = 0; f < search->feature_count; f++) {
    if (search->takes_only_variables && search->features[f].formula->operation != OP_VARIABLE)
      continue;
    const struct formula *formula = search->features[f].formula;
    bool is_finite = true;
    // A remainder that never wraps would turn "on the first trip" into "on every 32nd".
    bool is_new = formula->operation != OP_MODULO;
    for (size_t i = 0; i < points.count; i++) {
      const struct point *point = &points.items[i];
      entries[i] = (struct entry){formula_value(formula, point->row), weight_of(point),
                                  (size_t)point->value};
      is_new = is_new || entries[i].value != formula_value(formula->operands[0], point->row);
      is_finite &= isfinite(entries[i].value);
    }
    if (is_finite && is_new)
      scan(search, &search->features[f], entries, points.count, &best);
  }
  free(entries);
  return best;
}

// A chunk size within the gap is the likely threshold: what fits in one chunk takes the other path.
static const struct formula *test_of(const struct hints *hints, struct points points,
                                     const struct candidate *candidate) {
  const struct formula *feature = candidate->feature->formula;
  double bound = INFINITY;
  for (size_t i = 0; i < hints->constant_count; i++)
    if (hints->constants[i] >= candidate->low && hints->constants[i] < candidate->high)
      bound = fmin(bound, hints->constants[i]);
  if (isfinite(bound))
    return threshold_at(formula_of(OP_AT_MOST, feature, formula_number(bound)), candidate->low,
                        candidate->high);
  if (candidate->low != candidate->high)
    return threshold_between(feature, candidate->low, candidate->high);
  if (feature->operation == OP_VARIABLE)
    return points_equality(points, feature->variable, candidate->low);
  return formula_of(OP_EQUAL, feature, formula_number(candidate->low));
}

static struct tree *grow(struct search *search, struct points points, int depth) {
  struct tree *leaf = store_allocate(1, sizeof *leaf);
  size_t arms = 0;
  memset(search->all, 0, search->arm_count * sizeof *search->all);
  for (size_t i = 0; i < points.count; i++) {
    arms += search->all[(size_t)points.items[i].value] == 0;
    search->all[(size_t)points.items[i].value] += weight_of(&points.items[i]);
  }
  leaf->bits = entropy_bits(search->all, search->arm_count);
  leaf->is_pure = arms <= 1;
  if (leaf->is_pure || depth >= (int)fmin(MAX_TREE_DEPTH + (double)search->arm_count, 100))
    return leaf;
  struct candidate best = best_test(search, points);
  // One test may save nothing until a second follows, but not level after level.
  if (!best.feature || (depth > 1 && best.total_bits > leaf->bits + 2))
    return leaf;
  struct tree split = {
      .test = test_of(search->hints, points, &best), .bits = best.bits, .tests = 1};
  split.is_pure = best.feature->formula->operation == OP_VARIABLE;
  split.bits += depth ? log2((double)search->feature_count) / 2 : 0;
  struct points sides[2];
  points_split(points, split.test, sides);
  for (int i = 0; i < 2; i++) {
    split.sides[i] = grow(search, sides[i], depth + 1);
    split.bits += split.sides[i]->bits;
    split.tests += split.sides[i]->tests;
    split.is_pure &= split.sides[i]->is_pure;
  }
  // No tree could tell the arms apart with fewer tests than one less than their number.
  if (split.bits + (depth ? 0 : 2) < leaf->bits || (!depth && split.is_pure && split.tests < arms))
    *leaf = split;
  return leaf;
}

static const struct formula *share_of(const struct tree *tree, struct points points, size_t arm,
                                      bool *is_decided) {
  if (tree->test) {
    struct points sides[2];
    points_split(points, tree->test, sides);
    const struct formula *yes = share_of(tree->sides[0], sides[0], arm, is_decided);
    return formula_if(tree->test, yes, share_of(tree->sides[1], sides[1], arm, is_decided));
  }
  double taken = 0;
  double visits = 0;
  for (size_t i = 0; i < points.count; i++) {
    visits += (double)points.items[i].count;
    taken += points.items[i].value == (double)arm ? (double)points.items[i].count : 0;
  }
  *is_decided &= taken == 0 || taken == visits;
  return formula_number(taken ? taken / visits : 0);
}

static void note_tests(struct hints *hints, const struct tree *tree, struct points points) {
  if (!tree->test)
    return;
  bool is_new = hints->test_count < 8;
  for (size_t column = 0; column < points.width; column++)
    is_new &= points_variable(points, column)->kind == VARIABLE_PARAMETER ||
              !formula_uses(tree->test, column);
  for (size_t i = 0; i < hints->test_count; i++)
    is_new &= !formula_equals(hints->tests[i], tree->test);
  if (is_new)
    hints->tests[hints->test_count++] = tree->test;
  note_tests(hints, tree->sides[0], points);
  note_tests(hints, tree->sides[1], points);
}

static size_t count_trip_tests(const struct tree *tree, struct points points) {
  if (!tree->test)
    return 0;
  bool uses_trips = false;
  for (size_t column = 0; column < points.width; column++)
    uses_trips |= points_variable(points, column)->kind != VARIABLE_PARAMETER &&
                  formula_uses(tree->test, column);
  return uses_trips + count_trip_tests(tree->sides[0], points) +
         count_trip_tests(tree->sides[1], points);
}

bool guard_fit(struct points points, struct hints *hints, size_t arm_count,
               const struct formula **shares) {
  double *weights = must_allocate(3 * arm_count, sizeof *weights);
  struct search search = {.arm_count = arm_count,
                          .hints = hints,
                          .all = weights,
                          .part = weights + arm_count,
                          .rest = weights + (2 * arm_count)};
  struct points sample = points_sample(points, MOST_POINTS);
  list_features(&search, sample, hints);
  const struct tree *tree = grow(&search, sample, 0);
  // A product can look best at first where two plain tests would do better.
  search.takes_only_variables = true;
  const struct tree *plain = tree->tests > 1 ? grow(&search, sample, 0) : tree;
  tree = plain->bits < tree->bits ? plain : tree;
  // Trips are so many that even a list of them saves bits, but it says nothing of other runs.
  static const struct tree leaf;
  tree = count_trip_tests(tree, sample) > arm_count + 2 ? &leaf : tree;
  bool is_decided = true;
  for (size_t arm = 0; arm < arm_count; arm++)
    shares[arm] = share_of(tree, points, arm, &is_decided);
  if (is_decided)
    note_tests(hints, tree, points);
  free(search.features);
  free(weights);
  return is_decided;
}
