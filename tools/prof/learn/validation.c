#include "learn/validation.h"

#include "support/failure.h"

#include <lapacke.h>
#include <math.h>
#include <stdlib.h>

enum { FOLDS = 5, NO_FOLD = -1, PAIRS = MAX_COEFFICIENTS * (MAX_COEFFICIENTS + 1) / 2 };

// The normal equations, with the upper triangle packed by columns.
struct equations {
  double matrix[PAIRS], right[MAX_COEFFICIENTS];
};

static unsigned char *add_folding(struct validation *validation, int first_tested, size_t count) {
  struct folding *folding = &validation->foldings[validation->folding_count++];
  *folding = (struct folding){must_allocate(validation->points.count, 1), first_tested,
                              count < FOLDS ? (int)count : FOLDS};
  return folding->folds;
}

// One folding deals a variable's values round. Another holds out its largest quarter, and so tests
// extrapolation.
static void fold_column(struct validation *validation, size_t column) {
  struct points points = validation->points;
  size_t count = 0;
  double *values = points_distinct(points, column, &count);
  unsigned char *dealt = count >= ENOUGH_VALUES ? add_folding(validation, 0, count) : NULL;
  unsigned char *largest = count >= 6 ? add_folding(validation, 1, 2) : NULL;
  for (size_t i = 0; dealt && i < points.count; i++) {
    size_t rank = 0;
    while (values[rank] < points.items[i].row[column])
      rank++;
    dealt[i] = rank % FOLDS;
    if (largest)
      largest[i] = rank >= count - ((count + 1) / 4);
  }
  free(values);
}

struct validation validation_open(struct points points) {
  struct validation validation = {
      .points = points,
      .scales = must_allocate(points.count, sizeof(double)),
      .weights = must_allocate(points.count, sizeof(double)),
      .design = must_allocate(points.count * MAX_COEFFICIENTS, sizeof(double))};
  for (size_t column = 0; column < points.width; column++)
    if (!points_variable(points, column)->text_count)
      fold_column(&validation, column);
  unsigned char *dealt =
      validation.folding_count ? NULL : add_folding(&validation, 0, points.count);
  for (size_t i = 0; dealt && i < points.count; i++)
    dealt[i] = i % FOLDS;
  double least = INFINITY;
  for (size_t i = 0; i < points.count; i++)
    if (points.items[i].value)
      least = fmin(least, fabs(points.items[i].value));
  for (size_t i = 0; i < points.count; i++) {
    validation.scales[i] = isfinite(least) ? fmax(fabs(points.items[i].value), least) : 1;
    validation.weights[i] = 1;
  }
  return validation;
}

void validation_free(struct validation *validation) {
  for (size_t i = 0; i < validation->folding_count; i++)
    free(validation->foldings[i].folds);
  free(validation->scales);
  free(validation->weights);
  free(validation->design);
}

static void accumulate(const struct validation *validation, const struct folding *folding, int size,
                       struct equations *folds) {
  size_t count = validation->points.count;
  for (size_t i = 0; i < count; i++) {
    struct equations *fold = &folds[folding->folds[i]];
    double value = validation->points.items[i].value / validation->scales[i];
    for (int a = 0, pair = 0; a < size; a++) {
      double weighted = validation->weights[i] * validation->design[(a * count) + i];
      for (int b = 0; b <= a; b++)
        fold->matrix[pair++] += weighted * validation->design[(b * count) + i];
      fold->right[a] += weighted * value;
    }
  }
}

// Terms differ by many orders of magnitude, so the equations are scaled to a unit diagonal. That
// also gives a meaning to the small ridge which keeps dependent terms solvable.
static bool solve_without(const struct equations *folds, int held_out, int size,
                          double *coefficients) {
  struct equations total = {0};
  for (int fold = 0; fold < FOLDS; fold++) {
    for (int pair = 0; fold != held_out && pair < PAIRS; pair++)
      total.matrix[pair] += folds[fold].matrix[pair];
    for (int a = 0; fold != held_out && a < size; a++)
      total.right[a] += folds[fold].right[a];
  }
  double norms[MAX_COEFFICIENTS];
  for (int a = 0, pair = 0; a < size; a++) {
    norms[a] = sqrt(total.matrix[pair + a]);
    if (!isnormal(norms[a]))
      return false;
    for (int b = 0; b < a; b++)
      total.matrix[pair++] /= norms[a] * norms[b];
    total.matrix[pair++] = 1 + 1e-12;
    coefficients[a] = total.right[a] / norms[a];
  }
  if (LAPACKE_dppsv_work(LAPACK_COL_MAJOR, 'U', size, 1, total.matrix, coefficients, size) != 0)
    return false;
  bool is_finite = true;
  for (int a = 0; a < size; a++) {
    coefficients[a] /= norms[a];
    is_finite &= isfinite(coefficients[a]) != 0;
  }
  return is_finite;
}

double validation_value(const struct validation *validation, const double *coefficients, int size,
                        size_t point) {
  double value = 0;
  for (int a = 0; a < size; a++)
    value += coefficients[a] * validation->design[(a * validation->points.count) + point];
  return value * validation->scales[point];
}

// `fitted` has coefficients for each fold, `stride` apart.
static double mean_error(const struct validation *validation, const struct folding *folding,
                         const double *fitted, size_t stride, int size) {
  double sum = 0;
  double weight = 0;
  for (size_t i = 0; i < validation->points.count; i++) {
    if (folding->folds[i] < folding->first_tested)
      continue;
    double value = validation_value(validation, fitted + (stride * folding->folds[i]), size, i);
    sum += validation->weights[i] * relative_error(value, validation->points.items[i].value);
    weight += validation->weights[i];
  }
  return sum / weight;
}

// The first folding tests every point.
double validation_fit(const struct validation *validation, int size, double *coefficients) {
  struct equations folds[FOLDS] = {0};
  accumulate(validation, validation->foldings, size, folds);
  if (!solve_without(folds, NO_FOLD, size, coefficients))
    return INFINITY;
  return mean_error(validation, validation->foldings, coefficients, 0, size);
}

double validation_error(const struct validation *validation, int size) {
  double sum = 0;
  for (size_t i = 0; i < validation->folding_count; i++) {
    const struct folding *folding = &validation->foldings[i];
    struct equations folds[FOLDS] = {0};
    double fitted[FOLDS * MAX_COEFFICIENTS] = {0};
    accumulate(validation, folding, size, folds);
    for (int fold = folding->first_tested; fold < folding->count; fold++)
      if (!solve_without(folds, folding->count > 1 ? fold : NO_FOLD, size,
                         fitted + (fold * MAX_COEFFICIENTS)))
        return INFINITY;
    sum += mean_error(validation, folding, fitted, MAX_COEFFICIENTS, size);
  }
  return sum / (double)validation->folding_count;
}
