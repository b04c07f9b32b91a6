// A forecast as `prof predict` gives it: checked parameters, warnings, a table and JSON.
#ifndef PROF_LEARN_PREDICTION_H
#define PROF_LEARN_PREDICTION_H

#include "learn/forecast.h"

struct workload_line {
  const struct node *call;
  const char *arguments; // as typed
  double count, ns;
};

struct prediction {
  struct forecast forecast;
  bool is_workload;
  struct workload_line *lines;
  size_t line_count;
  const char **warnings;
  size_t warning_count;
  bool extrapolates;
};

// These fail the command where the model cannot answer. `words` are NAME=VALUE, and end with null.
struct prediction prediction_open(const struct pipeline_model *pipeline, char *const *words,
                                  bool is_workload);
void prediction_run(struct prediction *prediction);
void prediction_add_workload(struct prediction *prediction, const char *path);
void prediction_free(struct prediction *prediction);

// For prediction_add_workload. `place` starts the message.
void prediction_require(const struct prediction *prediction, const struct node *call,
                        const char *place);
void prediction_review(struct prediction *prediction, const struct node *first);
bool number_parse(const char *text, double *number);

void prediction_put_table(const struct prediction *prediction, FILE *stream);
json_t *prediction_describe(const struct prediction *prediction);

#endif
