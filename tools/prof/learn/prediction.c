#include "learn/prediction.h"

#include "learn/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Takes over the text.
static void warn(struct prediction *prediction, char *text) {
  store_adopt(text);
  for (size_t i = 0; i < prediction->warning_count; i++)
    if (strcmp(prediction->warnings[i], text) == 0)
      return;
  prediction->warnings = must_extend(prediction->warnings, prediction->warning_count, sizeof text);
  prediction->warnings[prediction->warning_count++] = text;
}

bool number_parse(const char *text, double *number) {
  char *end = NULL;
  *number = strtod(text, &end);
  return end != text && !*end && isfinite(*number);
}

static size_t find_parameter(const struct pipeline_model *pipeline, const char *word) {
  const char *known = "";
  for (size_t i = 0; i < pipeline->parameter_count; i++) {
    const char *name = pipeline->variables[i].name;
    if (strncmp(word, name, strlen(name)) == 0 && word[strlen(name)] == '=')
      return i;
    known = store_adopt(must_format("%s%s%s", known, i ? ", " : "", name));
  }
  if (!strchr(word, '='))
    fail("'%s' is not NAME=VALUE", word);
  fail("unknown parameter '%.*s'; %s has %s", (int)strcspn(word, "="), word, pipeline->name,
       *known ? known : "none");
}

// A value that the runs say nothing about is refused, unless they show that it makes no difference.
static double parse_value(struct prediction *prediction, size_t number, const char *text) {
  const struct pipeline_model *pipeline = prediction->forecast.pipeline;
  const struct variable *parameter = &pipeline->variables[number];
  const char *name = parameter->name;
  const char *trained = parameter_values_text(parameter);
  bool matters = nodes_use(pipeline->root, number) || parameter->distinct < 2 ||
                 (prediction->is_workload && nodes_use(pipeline->calls, number));
  for (size_t i = 0; i < parameter->text_count; i++)
    if (strcmp(parameter->texts[i], text) == 0)
      return (double)i;
  double value = 0;
  if (parameter->text_count && matters)
    fail("no run had %s=%s; they had %s", name, text, trained);
  if (!parameter->text_count && !number_parse(text, &value))
    fail("%s takes a number, not '%s'", name, text);
  bool is_an_end = value == parameter->least || value == parameter->most;
  if (matters && parameter->distinct < ENOUGH_VALUES && !is_an_end)
    fail("%s has too few distinct values to predict %s=%s: the runs had only %s, and %d are needed",
         name, name, text, trained, ENOUGH_VALUES);
  if (!parameter->text_count && value >= parameter->least && value <= parameter->most)
    return value;
  prediction->extrapolates = true;
  warn(prediction, must_format("extrapolating: %s=%s is outside the trained %s%s", name, text,
                               trained, matters ? "" : ", where it made no difference"));
  return parameter->text_count ? NAN : value;
}

struct prediction prediction_open(const struct pipeline_model *pipeline, char *const *words,
                                  bool is_workload) {
  double values[MAX_PARAMETERS];
  for (size_t i = 0; i < MAX_PARAMETERS; i++)
    values[i] = NAN;
  struct prediction prediction = {forecast_open(pipeline, values), .is_workload = is_workload};
  for (; *words; words++) {
    size_t number = find_parameter(pipeline, *words);
    const char *name = pipeline->variables[number].name;
    if (!isnan(prediction.forecast.values[number]))
      fail("the parameter %s is given twice", name);
    prediction.forecast.values[number] =
        parse_value(&prediction, number, *words + strlen(name) + 1);
  }
  return prediction;
}

void prediction_require(const struct prediction *prediction, const struct node *call,
                        const char *place) {
  const struct pipeline_model *pipeline = prediction->forecast.pipeline;
  struct node alone = *call;
  alone.next = NULL;
  for (size_t i = 0; i < pipeline->parameter_count; i++) {
    const struct variable *parameter = &pipeline->variables[i];
    if (isnan(prediction->forecast.values[i]) && nodes_use(&alone, i))
      fail("%smissing parameter: %s depends on %s; add %s=VALUE (the runs had %s)", place,
           call->name, parameter->name, parameter->name, parameter_values_text(parameter));
  }
}

static void review_reach(struct prediction *prediction, const struct node *node,
                         const struct fit *fit) {
  const struct forecast *forecast = &prediction->forecast;
  const struct outcome *outcome = &forecast->fits[fit->number];
  size_t number = fit->observations.variables[outcome->far_column];
  const double *range = outcome->ranges[outcome->far_column];
  prediction->extrapolates = true;
  warn(prediction, must_format("extrapolating: %s was fitted for %s from %.15g to %.15g, not %.15g",
                               fit_label(forecast->pipeline, node, fit),
                               forecast->pipeline->variables[number].name, range[0], range[1],
                               outcome->far_value));
}

static void review_fit(struct prediction *prediction, const struct node *node,
                       const struct fit *fit, bool names_reach) {
  const struct pipeline_model *pipeline = prediction->forecast.pipeline;
  const struct outcome *outcome = &prediction->forecast.fits[fit->number];
  if (!outcome->count)
    return;
  if (outcome->doubt)
    warn(prediction,
         must_format("the runs fit both %s and %s, which differ here; the first is used",
                     formula_text(outcome->doubt->operands[0], pipeline->variables),
                     formula_text(outcome->doubt->operands[1], pipeline->variables)));
  if (outcome->is_guess)
    warn(prediction, must_format("the formula for %s is a guess here: %s",
                                 fit_label(pipeline, node, fit), fit->guess.why));
  if (fit->role == ROLE_WHEN && !fit->is_exact && node->body && outcome->sum > 0 &&
      outcome->sum < outcome->count)
    warn(prediction,
         must_format("no parameter explains the branch to %s; it is counted in %.0f%% of "
                     "visits",
                     node_label(node), 100 * outcome->sum / outcome->count));
  if (fit->role == ROLE_TRIPS && !fit->is_exact)
    warn(prediction, must_format("the loop at %s has no exit that the parameters give exactly; its "
                                 "trips are an estimate",
                                 node_label(node)));
  if (fit->role == ROLE_ARGUMENT && !fit->is_exact)
    warn(prediction, must_format("%s is an estimate", fit_label(pipeline, node, fit)));
  bool counts = prediction->is_workload || outcome->sum >= 0.05 * prediction->forecast.total_ns;
  if (names_reach && outcome->doublings && counts)
    review_reach(prediction, node, fit);
}

static void review(struct prediction *prediction, const struct node *first, bool names_reach) {
  for (const struct node *node = first; node; node = node->next) {
    for (const struct fit *fit = node->fits; fit; fit = fit->next)
      review_fit(prediction, node, fit, names_reach);
    review(prediction, node->body, names_reach);
  }
}

// Once a parameter is known to be out of range, there is no need to say so of each formula.
void prediction_review(struct prediction *prediction, const struct node *first) {
  if (prediction->forecast.error)
    fail("%s: %s", prediction->forecast.pipeline->name, prediction->forecast.error);
  review(prediction, first, prediction->is_workload || !prediction->extrapolates);
}

void prediction_run(struct prediction *prediction) {
  const struct node *root = prediction->forecast.pipeline->root;
  prediction_require(prediction, root, "");
  forecast_run(&prediction->forecast);
  prediction_review(prediction, root);
}

void prediction_free(struct prediction *prediction) {
  forecast_free(&prediction->forecast);
  free(prediction->lines);
  free(prediction->warnings);
}
