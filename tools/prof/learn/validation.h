// Weighted least squares, and its error on whole values of a variable that are held out.
#ifndef PROF_LEARN_VALIDATION_H
#define PROF_LEARN_VALIDATION_H

#include "learn/points.h"

enum { MAX_COEFFICIENTS = 4 };

struct folding {
  unsigned char *folds; // of each point
  int first_tested, count;
};

struct validation {
  struct points points;
  double *scales, *weights; // a residual counts as weight * (residual / scale)^2
  double *design;           // for each coefficient, its term at each point, divided by the scale
  struct folding foldings[2 * MAX_COLUMNS];
  size_t folding_count;
};

// The scales start as the values, and the weights as 1.
struct validation validation_open(struct points points);
void validation_free(struct validation *validation);

// These use the first `size` terms of the design, and give a mean relative error, or infinity where
// there is no solution. The first fits and tests on all the points.
double validation_fit(const struct validation *validation, int size, double *coefficients);
double validation_error(const struct validation *validation, int size);

double validation_value(const struct validation *validation, const double *coefficients, int size,
                        size_t point);

#endif
