// The three ways to find a formula for some points.
#ifndef PROF_LEARN_FITTING_H
#define PROF_LEARN_FITTING_H

#include "learn/terms.h"

enum { MAX_HINTS = 48, MAX_CATEGORIES = 16 };

// What other parts of the pipeline have shown. A program uses its chunk size and its thresholds in
// several places, so these are tried first.
struct hints {
  double constants[MAX_HINTS];
  size_t constant_count;
  const struct formula *tests[MAX_HINTS]; // of parameters alone
  size_t test_count;
};

void hints_add_constant(struct hints *hints, double constant);

// A formula that gives every observation, and is too simple to do so by chance; or null.
const struct formula *exact_fit(struct points points, struct hints *hints);

// A curve, or a tree of curves. `is_time` is as for terms_fit.
struct curve regression_fit(struct points points, const struct hints *hints, bool is_time);

// The points' values are arms. Gives for each arm the share of visits that take it, and returns
// whether the variables decide every visit.
bool guard_fit(struct points points, struct hints *hints, size_t arm_count,
               const struct formula **shares);

#endif
