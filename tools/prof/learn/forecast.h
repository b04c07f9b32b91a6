// What a model expects of one run, or of a list of calls.
#ifndef PROF_LEARN_FORECAST_H
#define PROF_LEARN_FORECAST_H

#include "learn/model.h"
#include "support/failure.h"

enum { LISTED_VALUES = 4, MAX_STEPS = 30000000 };

// The values that one fit gave. Counts are expected ones, so a branch that no parameter explains
// makes them fractions.
struct outcome {
  double count, sum, least, most;
  double values[LISTED_VALUES], counts[LISTED_VALUES]; // in order of appearance
  size_t distinct;                                     // past LISTED_VALUES, just "more"
  const struct formula *doubt;                         // see formula_doubt
  bool is_guess;                                       // see struct guess
  double (*ranges)[2];                                 // trained, of each observed variable
  double doublings;                                    // the farthest that it went beyond them,
  size_t far_column;                                   // in this one,
  double far_value;                                    // at this value
};

struct node_outcome {
  double count, ns;
  int dependence; // of a loop's body on its trip; 0 until known
};

struct forecast {
  const struct pipeline_model *pipeline;
  double values[MAX_VARIABLES];
  struct outcome *fits; // by their numbers
  struct node_outcome *nodes;
  double total_ns, stray_ns;    // the second is part of the first
  double error_ns, doubling_ns; // each time, multiplied by its fit's error and by its doublings
  long steps;
  char *error; // why there is no forecast
};

// A parameter that is not known is not a number.
struct forecast forecast_open(const struct pipeline_model *pipeline, const double *parameters);
void forecast_run(struct forecast *forecast);
// Adds `count` of one of the pipeline's `calls`, whose arguments are in `values`. Returns the time.
double forecast_call(struct forecast *forecast, const struct node *call, double count);
// Where about 95% of runs should fall.
void forecast_interval(const struct forecast *forecast, double *low_ns, double *high_ns);
void forecast_free(struct forecast *forecast);

// Whether it is, or holds, a call that will be made.
bool node_is_expected(const struct forecast *forecast, const struct node *node);
bool arm_is_certain(const struct forecast *forecast, const struct node *arm);

// How many times a value must be halved or doubled to come within a range.
double doublings_beyond(double value, double least, double most);

#endif
