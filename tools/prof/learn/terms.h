// Finds the sum of terms that best predicts values which it was not fitted to.
#ifndef PROF_LEARN_TERMS_H
#define PROF_LEARN_TERMS_H

#include "learn/points.h"

struct curve {
  const struct formula *formula;
  double error, constant_error; // relative, on held-out values
  double complexity;
};

// Takes time in proportion to the points, so give it a sample. Times are taken to have outliers.
struct curve terms_fit(struct points points, bool is_time);

// Lower is better. A more complex formula must lower the error by a factor, which is larger the
// fewer points there are to tell.
double curve_score(double error, double complexity, struct points points);
// The least that a formula of that complexity could score.
double curve_best_score(double complexity, struct points points);

#endif
