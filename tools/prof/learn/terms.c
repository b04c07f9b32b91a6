// A term is a product of factors, at most one for each variable. The search changes one factor at
// a time, and judges each sum by its held-out error and its complexity.
#include "learn/terms.h"

#include "learn/validation.h"
#include "support/failure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TERMS = MAX_COEFFICIENTS - 1, MAX_FACTORS = 4 };
enum { ABSENT, LINEAR, INVERSE, USUAL_FACTORS = 10, FACTORS = USUAL_FACTORS + 79 };

enum { MANY_FOLDINGS = 8 };

static const double LEAST_NOISE = 0.002;

struct factor {
  double power;
  bool has_log;
  double complexity;
};

// Past the usual ones come the powers from 0.1 to 4.
static struct factor factor_of(int number) {
  static const struct factor usual[USUAL_FACTORS] = {
      {0, false, 0},   {1, false, 0.5},   {-1, false, 1},  {0, true, 1.2}, {1, true, 1.4},
      {2, false, 1.2}, {0.5, false, 1.6}, {3, false, 1.6}, {2, true, 2.6}, {1.5, false, 2.6}};
  return number < USUAL_FACTORS ? usual[number]
                                : (struct factor){(number - USUAL_FACTORS + 2) / 20.0, false, 7};
}

struct sum {
  unsigned char factors[MAX_TERMS][MAX_COLUMNS];
  int term_count;
  bool has_constant;
  double coefficients[MAX_COEFFICIENTS]; // the constant's comes last
  double error, complexity, score;
  double own_score; // on the points that it was fitted to
};

struct problem {
  struct points points;
  size_t distinct[MAX_COLUMNS]; // 0 for a column that no term may use
  double least[MAX_COLUMNS], surcharges[MAX_COLUMNS];
  double *factor_values[MAX_COLUMNS][FACTORS];
  struct validation data;
  double noise;
  bool wants_whole_powers;
};

static double noise_of(struct points points) {
  double sum = 0;
  for (size_t i = 0; i < points.count; i++)
    sum += fmin(points.items[i].spread, 0.2);
  return LEAST_NOISE + (0.5 * sum / (double)points.count);
}

static double penalised(double error, double complexity, size_t count) {
  return error * exp(complexity * (0.04 + (0.7 / (double)(count < 4 ? 4 : count - 1))));
}

double curve_score(double error, double complexity, struct points points) {
  return penalised(error + noise_of(points), complexity, points.count);
}

// No formula can predict points much better than their own runs agree.
double curve_best_score(double complexity, struct points points) {
  return curve_score(1.4 * (noise_of(points) - LEAST_NOISE), complexity, points);
}

static bool is_whole_power(struct factor factor) {
  return !factor.has_log && factor.power == floor(factor.power);
}

static bool allows(const struct problem *problem, size_t column, int number) {
  struct factor factor = factor_of(number);
  double least = problem->least[column];
  if (problem->distinct[column] < (number <= INVERSE ? 2 : ENOUGH_VALUES))
    return false;
  if (problem->wants_whole_powers && !is_whole_power(factor))
    return false;
  if (factor.has_log)
    return least == 0 || least >= 1;
  return factor.power < 0 ? least > 0 : least >= 0 || is_whole_power(factor);
}

static const double *factor_values(struct problem *problem, size_t column, int number) {
  double **values = &problem->factor_values[column][number];
  if (*values)
    return *values;
  struct factor factor = factor_of(number);
  *values = must_allocate(problem->points.count, sizeof **values);
  for (size_t i = 0; i < problem->points.count; i++) {
    double x = problem->points.items[i].row[column];
    (*values)[i] = pow(x, factor.power) * (factor.has_log ? log2(fmax(x, 1)) : 1);
  }
  return *values;
}

// Fills the design, and gives the sum's complexity without its constant.
static double lay_out(struct problem *problem, const struct sum *sum) {
  size_t count = problem->points.count;
  double complexity = 0;
  for (int term = 0; term <= sum->term_count; term++) {
    double *design = problem->data.design + (term * count);
    for (size_t i = 0; i < count; i++)
      design[i] = 1 / problem->data.scales[i];
    int factors = 0;
    for (size_t column = 0; term < sum->term_count && column < problem->points.width; column++) {
      int number = sum->factors[term][column];
      if (number == ABSENT)
        continue;
      const double *values = factor_values(problem, column, number);
      for (size_t i = 0; i < count; i++)
        design[i] *= values[i];
      // The fewer the values, the more a bend in them may be chance.
      double bend = factor_of(number).complexity - factor_of(LINEAR).complexity;
      complexity += factor_of(number).complexity + (factors++ ? 1 : 2 + (1.5 * (term > 0))) +
                    problem->surcharges[column] +
                    (bend * 16 / (double)(problem->distinct[column] * problem->distinct[column]));
    }
    if (term < sum->term_count && (!factors || factors > MAX_FACTORS))
      return INFINITY;
  }
  return complexity;
}

// A steep term that shows in only the last point or two is more likely their noise, and would
// swamp every prediction beyond them.
static double rashness(const struct problem *problem, const struct sum *sum) {
  size_t count = problem->points.count;
  int size = sum->term_count + sum->has_constant;
  double total = 0;
  for (int term = 0; term < sum->term_count && size > 1; term++) {
    double power = 0;
    for (size_t column = 0; column < problem->points.width; column++)
      power = fmax(power, factor_of(sum->factors[term][column]).power);
    double shown[2] = {0}; // the first values of the term at which it shows
    size_t support = 0;
    for (size_t i = 0; i < count && power > 1 && support < 3; i++) {
      double value = sum->coefficients[term] * problem->data.design[(term * count) + i] *
                     problem->data.scales[i];
      if (3 * value > validation_value(&problem->data, sum->coefficients, size, i) &&
          relative_error(value, shown[0]) > 0.1 && relative_error(value, shown[1]) > 0.1)
        shown[support++ % 2] = value;
    }
    total += power > 1 && support < 3 ? 4 : 0;
  }
  return total;
}

// Terms of opposite signs can follow any wiggle and then diverge, so only a lone term and its
// constant may differ in sign.
static void consider(struct problem *problem, struct sum sum, struct sum *best) {
  size_t count = problem->points.count;
  double complexity = lay_out(problem, &sum);
  for (int size = sum.term_count ? sum.term_count : 1; size <= sum.term_count + 1; size++) {
    if (!isfinite(complexity) ||
        (sum.term_count && count < (size_t)(size > 2 ? 2 * size : size + 1)))
      return;
    sum.has_constant = size > sum.term_count;
    double own_error = validation_fit(&problem->data, size, sum.coefficients);
    sum.complexity = complexity + (sum.has_constant && sum.term_count ? 0.8 : 0);
    for (int a = 0; a < size && isfinite(own_error); a++)
      if (sum.coefficients[a] < 0)
        sum.complexity += sum.term_count > 1 ? INFINITY : 3;
    // A sum that fails on the points it has seen will do no better on others.
    if (!(penalised((0.8 * own_error) + problem->noise, sum.complexity, count) < best->score))
      continue;
    sum.complexity += rashness(problem, &sum);
    // Every variable adds foldings as well as sums to try. With many, a sum must first beat the
    // best one on the points that both have seen, which few do.
    sum.own_score = penalised(own_error + problem->noise, sum.complexity, count);
    if (problem->data.folding_count > MANY_FOLDINGS && isfinite(best->score) &&
        sum.own_score >= best->own_score)
      continue;
    sum.error = validation_error(&problem->data, size);
    sum.score = penalised(sum.error + problem->noise, sum.complexity, count);
    if (sum.score < best->score)
      *best = sum;
  }
}

static void vary_term(struct problem *problem, struct sum from, int term, int factors,
                      struct sum *best) {
  for (size_t column = 0; column < problem->points.width; column++)
    for (int number = 0; number < factors; number++) {
      if (number == from.factors[term][column] || !allows(problem, column, number))
        continue;
      struct sum sum = from;
      sum.factors[term][column] = number;
      consider(problem, sum, best);
    }
}

// A new term starts from nothing, from one variable, or from a copy of an old one.
static struct sum add_term(struct problem *problem, struct sum from) {
  struct sum best = {.score = INFINITY};
  int term = from.term_count++;
  vary_term(problem, from, term, USUAL_FACTORS, &best);
  for (size_t column = 0; column < problem->points.width; column++) {
    struct sum sum = from;
    sum.factors[term][column] = LINEAR;
    if (allows(problem, column, LINEAR))
      vary_term(problem, sum, term, INVERSE + 1, &best);
  }
  for (int old = 0; old < term; old++) {
    memcpy(from.factors[term], from.factors[old], sizeof from.factors[old]);
    vary_term(problem, from, term, USUAL_FACTORS, &best);
  }
  for (double before = INFINITY; best.score < before;) {
    before = best.score;
    for (int t = 0; t <= term; t++)
      vary_term(problem, best, t, USUAL_FACTORS, &best);
  }
  return best;
}

static void grow(struct problem *problem, struct sum grown, int most_terms, struct sum *best) {
  for (int terms = 1; terms <= most_terms && best->term_count + 2 >= terms; terms++) {
    if (best->score <= curve_best_score(2.5 * terms, problem->points))
      break;
    grown = add_term(problem, grown);
    if (!isfinite(grown.score))
      break;
    if (grown.score < best->score)
      *best = grown;
    if (terms == 1 && most_terms > 1 && problem->points.count >= 6 &&
        best->score > curve_best_score(8, problem->points))
      vary_term(problem, grown, 0, FACTORS, best);
  }
}

static bool is_polynomial(const struct sum *sum) {
  for (int term = 0; term < sum->term_count; term++)
    for (size_t column = 0; column < MAX_COLUMNS; column++)
      if (!is_whole_power(factor_of(sum->factors[term][column])))
        return false;
  return true;
}

// The one term that is nearest to a polynomial has a root or a logarithm, as n * sqrt(m) for
// n * m + n, and no single change leads back from it. So polynomials are also grown by themselves.
static struct sum search(struct problem *problem, int most_terms, double *constant_error) {
  struct sum constant = {.has_constant = true, .error = 2, .score = INFINITY};
  consider(problem, constant, &constant);
  *constant_error = constant.error;
  struct sum best = constant;
  grow(problem, constant, most_terms, &best);
  problem->wants_whole_powers = most_terms > 1 && !is_polynomial(&best);
  if (problem->wants_whole_powers)
    grow(problem, constant, most_terms, &best);
  problem->wants_whole_powers = false;
  return best;
}

// A call's own arguments explain it best, even where they never vary, and another call's least.
static void set_surcharges(struct problem *problem) {
  struct points points = problem->points;
  double surcharge = 0;
  for (size_t column = points.width; column-- > 0;) {
    enum variable_kind kind = points_variable(points, column)->kind;
    if (kind == VARIABLE_ARGUMENT)
      surcharge = 3;
    else if (kind == VARIABLE_PREVIOUS && !points_vary(points, column))
      surcharge = 2;
    else
      problem->surcharges[column] = kind == VARIABLE_PREVIOUS ? 0.2 : surcharge;
  }
}

static void survey_columns(struct problem *problem) {
  for (size_t column = 0; column < problem->points.width; column++) {
    if (points_variable(problem->points, column)->text_count)
      continue;
    double *values = points_distinct(problem->points, column, &problem->distinct[column]);
    problem->least[column] = values[0];
    free(values);
  }
}

static double calls_a_run(const struct point *point) {
  return point->runs ? (double)point->count / (double)point->runs : 1;
}

// Errors become relative to a first fit, since those relative to the values favour low ones. Points
// that hold much of a run's time weigh more, as predictions go on from them, and times far from the
// fit weigh little. A point that several runs agree on is no accident, however far it lies.
static void reweigh(struct problem *problem, const struct sum *sum, bool is_time) {
  struct points points = problem->points;
  double *errors = must_allocate(points.count, sizeof *errors);
  double largest = 0;
  lay_out(problem, sum);
  double least = INFINITY;
  for (size_t i = 0; i < points.count; i++) {
    double value =
        validation_value(&problem->data, sum->coefficients, sum->term_count + sum->has_constant, i);
    problem->data.weights[i] = errors[i] = relative_error(value, points.items[i].value);
    if (value > 0) {
      problem->data.scales[i] = value;
      least = fmin(least, value);
    }
  }
  // Where the fit gives nothing, a small value of the point's own must not outweigh all the others.
  for (size_t i = 0; i < points.count; i++) {
    problem->data.scales[i] = fmax(problem->data.scales[i], isfinite(least) ? least : 0);
    largest = fmax(largest, problem->data.scales[i] * calls_a_run(&points.items[i]));
  }
  double far = fmax(6 * median_of(errors, points.count), 0.05);
  for (size_t i = 0; i < points.count; i++) {
    double trust = is_time ? 1 / (1 + pow(problem->data.weights[i] / far, 4)) : 1;
    // What is trusted little must not pull by its size alone.
    problem->data.scales[i] +=
        (1 - trust) * fmax(0, points.items[i].value - problem->data.scales[i]);
    problem->data.weights[i] =
        fmax(trust, points.items[i].runs >= 3 ? 0.2 : 1e-4) *
        fmax(0.1,
             pow(fmin(1, problem->data.scales[i] * calls_a_run(&points.items[i]) / largest), 0.3));
  }
  free(errors);
}

static const struct formula *times_factor(const struct formula *product, size_t column,
                                          struct factor factor) {
  const struct formula *x = formula_variable(column);
  if (factor.power == 0.5)
    product = formula_of(OP_MULTIPLY, product, formula_of(OP_SQRT, x, NULL));
  else if (fabs(factor.power) == 1)
    product = formula_of(factor.power > 0 ? OP_MULTIPLY : OP_DIVIDE, product, x);
  else if (factor.power)
    product =
        formula_of(OP_MULTIPLY, product, formula_of(OP_POWER, x, formula_number(factor.power)));
  return factor.has_log ? formula_of(OP_MULTIPLY, product, formula_of(OP_LOG2, x, NULL)) : product;
}

static const struct formula *formula_of_sum(const struct sum *sum, size_t width, bool is_time) {
  const struct formula *total = NULL;
  for (int term = 0; term < sum->term_count + sum->has_constant; term++) {
    double coefficient = sum->coefficients[term];
    const struct formula *product =
        formula_keep((struct formula){.operation = is_time ? OP_NANOSECONDS : OP_NUMBER,
                                      .number = total ? fabs(coefficient) : coefficient});
    for (int inverses = 0; inverses < 2 && term < sum->term_count; inverses++)
      for (size_t column = 0; column < width; column++)
        if ((sum->factors[term][column] == INVERSE) == inverses)
          product = times_factor(product, column, factor_of(sum->factors[term][column]));
    total = total ? formula_of(coefficient < 0 ? OP_SUBTRACT : OP_ADD, total, product) : product;
  }
  return total;
}

static void free_problem(struct problem *problem) {
  for (size_t column = 0; column < problem->points.width; column++)
    for (int number = 0; number < FACTORS; number++)
      free(problem->factor_values[column][number]);
  validation_free(&problem->data);
}

// The scales follow the sum that was found, and fit a constant badly even where that sum is chance.
// So the constant gets a last try with scales of its own, which are all alike.
static void challenge_with_mean(struct problem *problem, struct sum *best) {
  for (size_t i = 0; i < problem->points.count; i++)
    problem->data.scales[i] = 1;
  struct sum mean = {.error = 2, .score = INFINITY};
  consider(problem, mean, &mean);
  if (mean.score < best->score)
    *best = mean;
}

struct curve terms_fit(struct points points, bool is_time) {
  struct problem problem = {
      .points = points, .data = validation_open(points), .noise = noise_of(points)};
  struct curve curve = {0};
  set_surcharges(&problem);
  survey_columns(&problem);
  struct sum best = search(&problem, 1, &curve.constant_error);
  for (int round = 0; round < 2 && points.count > 1; round++) {
    reweigh(&problem, &best, is_time);
    struct sum again = {.score = INFINITY};
    consider(&problem, best, &again);
    // A last search is worth its time only if the new weights have changed the picture.
    bool is_settled = round && again.error > 0.8 * best.error && isfinite(again.score);
    best = is_settled ? again : search(&problem, MAX_TERMS, &curve.constant_error);
  }
  if (best.term_count)
    challenge_with_mean(&problem, &best);
  curve.formula = formula_of_sum(&best, points.width, is_time);
  curve.error = points.count > 1 ? best.error : points.items[0].spread;
  curve.constant_error = best.term_count ? curve.constant_error : curve.error;
  curve.complexity = best.complexity;
  free_problem(&problem);
  return curve;
}
