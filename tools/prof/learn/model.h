// What `prof learn` knows of each pipeline. Its automaton is kept as a tree of calls, loops and
// branches, which is the form that can be counted. Everything here lives in the store.
//
//   runs.c        the logs, as arrays of events       forecast.c   a model at given parameters
//   shape.c       the tree, by the cuts of cuts.c     workload.c   a model on a list of calls
//   learner.c     which formulas a tree needs         listing.c    a model for people
//   exact.c       counts and arguments                graph.c      the automaton for Graphviz
//   guard.c       branches                            model_read.c, model_write.c   the file
//   regression.c  times, by terms.c and validation.c
//   doubt.c       where exact formulas are guesses
#ifndef PROF_LEARN_MODEL_H
#define PROF_LEARN_MODEL_H

#include "learn/formula.h"

#include <jansson.h>
#include <stdio.h>

enum {
  MODEL_VERSION = 1,
  MAX_PARAMETERS = 16,
  MAX_ARGUMENTS = 8, // of one call
  MAX_LOOP_DEPTH = 6,
  MAX_VARIABLES = 256,
  ENOUGH_VALUES = 3, // of a parameter, to check a formula on one that it has not seen
};

enum role {
  ROLE_BEFORE,   // time since the previous event
  ROLE_WHEN,     // the share of visits that take an arm: 0 or 1 where the branch is explained
  ROLE_TRIPS,    // of a loop
  ROLE_BETWEEN,  // time from one trip to the next
  ROLE_ARGUMENT, // of a call
  ROLE_LATENCY,  // of a call, with all that it encloses
  ROLE_AFTER,    // time from the last enclosed event to the call's end
  ROLES
};

// Some of what a formula was fitted to, extremes included. A row has the values of `variables`, and
// then what was observed.
struct observations {
  unsigned *variables;
  size_t width, count;
  double *rows;
};

// Where the runs were too few to check an exact formula.
struct guess {
  const struct formula *when; // null if nowhere
  const char *why;
};

struct fit {
  struct fit *next;
  enum role role;
  unsigned argument; // the variable that a ROLE_ARGUMENT gives
  const struct formula *formula;
  bool is_exact, is_whole;
  struct guess guess;
  double error, constant_error; // relative, on held-out values
  struct observations observations;
  size_t number; // within its pipeline
};

enum node_kind { NODE_CALL, NODE_LOOP, NODE_BRANCH, NODE_ARM, NODE_KINDS };

struct node {
  struct node *next, *body; // a branch's body is its arms
  enum node_kind kind;
  const char *name, *site, *detail, *event; // of a call: "read", "app.c:40", "mode=fast", "offload"
  bool is_beside;                           // on another thread or a device, so it adds no time
  bool is_unordered;                        // a loop that only counts calls of no fixed order
  struct fit *fits;
  size_t number;         // within its pipeline
  struct visits *visits; // while it is being learned
};

struct pipeline_model {
  const char *name;
  size_t runs, events;
  // The parameters come first, then the trip and the trips left for each depth of loop.
  struct variable *variables;
  size_t variable_count, parameter_count;
  struct node *root;  // a call that stands for the whole run
  struct node *calls; // each by itself, from all its places, for workloads
  size_t node_count, fit_count;
  double stray;   // a typical run takes this share more than its typical parts
  double scatter; // single runs lay within this logarithm of their prediction
  const char **warnings;
  size_t warning_count;
};

struct model {
  struct pipeline_model *pipelines;
  size_t pipeline_count;
};

extern const char *const role_names[ROLES], *const node_kind_names[NODE_KINDS],
                                                *const variable_kind_names[VARIABLE_KINDS];

bool role_is_time(enum role role);
const struct fit *node_fit(const struct node *node, enum role role); // the first, or null
// "read @ app.c:40", or that of the first call in it.
const char *node_label(const struct node *node);
// "the latency of read @ app.c:40"
const char *fit_label(const struct pipeline_model *pipeline, const struct node *node,
                      const struct fit *fit);
// Whether any formula of these nodes, or below them, has the variable.
bool nodes_use(const struct node *first, size_t variable);
size_t pipeline_trip_variable(const struct pipeline_model *pipeline, size_t depth);
void pipeline_number_nodes(struct pipeline_model *pipeline);

// Keeps the pipelines that match, all if `glob` is null, and fails the command if none does.
void model_select(struct model *model, const char *glob);

json_t *model_describe(const struct model *model);
json_t *node_describe_head(const struct node *node); // all but its fits and body
json_t *model_text(const char *text);                // invalid UTF-8 becomes '?'
json_t *model_texts(const char *const *texts, size_t count);
json_t *model_number(double number); // an integer where it is one

// Returns null, or why the document is refused, from malloc.
char *model_parse(const json_t *document, struct model *model);
struct model model_load(const char *path); // fails the command if the file is bad

// Of a loop or an arm: "repeat n times", "if n < 100".
const char *node_condition(const struct pipeline_model *pipeline, const struct node *node);
// "1 to 100", "fast, slow"
const char *parameter_values_text(const struct variable *parameter);
void model_put_listing(const struct model *model, FILE *stream);
void model_put_graph(const struct model *model, FILE *stream);

#endif
