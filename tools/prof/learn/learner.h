// Learns a pipeline: learner.c walks its tree, and quantity.c fits what that measures.
#ifndef PROF_LEARN_LEARNER_H
#define PROF_LEARN_LEARNER_H

#include "learn/fitting.h"
#include "learn/shape.h"

// Fills in the model of a finished recording that has runs.
void learn_pipeline(struct recording *recording);

// Where one visit to a list of nodes stands.
struct setting {
  const struct setting *outer; // of the loop that `trip` belongs to
  const struct event *previous;
  uint32_t run, trip, trips_left;
};

struct settings {
  struct setting *items;
  size_t count;
  size_t loop_depth;
  const struct symbol *previous; // may be null
};

struct learner {
  struct recording *recording;
  struct hints hints;
  uint16_t *labels;
  struct quantity **times; // fitted last, when all the guards are known
  size_t time_count;
};

// The observations for one fit.
struct quantity {
  struct node *node;
  struct fit *fit;
  struct gathering gathering;
  unsigned columns[MAX_COLUMNS];
  size_t loop_depth;
  const struct symbol *source; // whose arguments are columns; may be null
  bool is_alone;               // a call apart from its place in the tree
};

// Adds a fit to the node. The quantity has the parameters as columns; a time also has the arguments
// of `source`, and anything else the trips as well.
struct quantity *quantity_open(struct learner *learner, struct node *node, enum role role,
                               size_t loop_depth, const struct symbol *source, bool source_is_own);
void quantity_add(const struct learner *learner, struct quantity *quantity,
                  const struct setting *setting, const struct event *source, double value);
// Sets the parameters and trips among a pipeline's variables.
void setting_values(const struct learner *learner, const struct setting *setting, size_t loop_depth,
                    double *values);

// These free the quantity. A time that was always 0 loses its fit, unless the role needs one.
void quantity_fit_time(struct learner *learner, struct quantity *quantity);
void quantity_fit_count(struct learner *learner, struct quantity *quantity);
// It was opened on the first arm, and its values are arms.
void quantity_fit_branch(struct learner *learner, struct quantity *quantity);

// Gives each call, and each name of a call, a latency from all its places.
void learn_calls(struct learner *learner);

// Sets the model's scatter and stray delays.
void check_against_runs(struct recording *recording);

#endif
