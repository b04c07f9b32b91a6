// What was observed of one quantity, with a point for each distinct setting of the variables.
// While fitting, a formula's variables are columns of these rows. The parameters come first.
#ifndef PROF_LEARN_POINTS_H
#define PROF_LEARN_POINTS_H

#include "learn/model.h"

#include <stdint.h>

enum { MAX_COLUMNS = MAX_PARAMETERS + (2 * MAX_LOOP_DEPTH) + MAX_ARGUMENTS };

struct point {
  const double *row;
  double value, least, most;
  double spread; // the value's relative standard error; 0 from one run
  size_t count, runs;
};

// A view: a part of it shares its items, and fitting reorders them.
struct points {
  struct point *items;
  size_t count, width;
  const struct variable *variables; // the pipeline's
  const unsigned *columns;          // the variable of each
};

enum summary {
  SUMMARY_MEAN,
  SUMMARY_TYPICAL, // the mean without runs that stand far from the rest
  SUMMARY_NONE,    // each distinct value is a point of its own
};

// Set the first three and the points' width, variables and columns, and zero the rest.
struct gathering {
  enum summary summary;
  struct points points;
  double *rows;
  uint32_t *slots;
  size_t slot_count;
  struct share *shares;
  size_t share_count;
  size_t *last_shares;
};

// A run's observations must come together.
void gathering_add(struct gathering *gathering, const double *row, size_t run, double value);
// The points are shuffled, so the first few are a fair sample. They last until gathering_free.
struct points gathering_finish(struct gathering *gathering);
void gathering_free(struct gathering *gathering);

const struct variable *points_variable(struct points points, size_t column);
bool points_vary(struct points points, size_t column);
// A column's values in order, from malloc.
double *points_distinct(struct points points, size_t column, size_t *count);
// About `most` of them, with each column's extremes.
struct points points_sample(struct points points, size_t most);
// Gives those that pass the test, and the others.
void points_split(struct points points, const struct formula *test, struct points sides[2]);
const struct formula *points_equality(struct points points, size_t column, double value);
// A test that passes at `low` and fails at `high`, with the other ends of that gap as its rivals.
const struct formula *threshold_between(const struct formula *feature, double low, double high);
// The same with a given test.
const struct formula *threshold_at(const struct formula *test, double low, double high);

// The number from `low` to `high` that a programmer would most likely write, and how unlikely it
// is, from 0 for a power of two or ten.
double roundest_number(double low, double high);
double number_oddness(double number);

void sort_numbers(double *numbers, size_t count);
double median_of(double *numbers, size_t count); // sorts them
// Relative to the mean of the two, so at most 2.
double relative_error(double predicted, double observed);

#endif
