// A formula can give every observation and still be an accident of too few runs. These find where,
// so that a prediction can say so.
#ifndef PROF_LEARN_DOUBT_H
#define PROF_LEARN_DOUBT_H

#include "learn/fitting.h"

// Gives exact trips a rival if they had only two counts.
const struct formula *doubt_growth(const struct formula *trips, struct points points);

// These return tests of the pipeline's variables, not of columns.
struct guess doubt_exact(const struct formula *exact, struct points points);
// `hints` are those from before the guard was fitted.
struct guess doubt_guard(const struct formula *const *shares, size_t arm_count,
                         struct points points, const struct hints *hints);

#endif
