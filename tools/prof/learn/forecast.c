// A visit stands for `weight` of them. A loop's body is followed once, or for its first, middle and
// last trips where those differ, and trip by trip only where its formulas have the trip's number.
#include "learn/forecast.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum dependence { ON_NOTHING = 1, ON_ENDS, ON_EACH_TRIP };

// Caches and memory make a formula drift by about this much for each doubling beyond its runs.
static const double DRIFT = 0.08;

struct visit {
  double weight;
  size_t loop_depth;
  bool is_billed; // not beside the pipeline's own thread
};

struct forecast forecast_open(const struct pipeline_model *pipeline, const double *parameters) {
  struct forecast forecast = {.pipeline = pipeline,
                              .fits = must_allocate(pipeline->fit_count, sizeof *forecast.fits),
                              .nodes = must_allocate(pipeline->node_count, sizeof *forecast.nodes)};
  memcpy(forecast.values, parameters, pipeline->parameter_count * sizeof *parameters);
  return forecast;
}

void forecast_free(struct forecast *forecast) {
  for (size_t i = 0; i < forecast->pipeline->fit_count; i++)
    free(forecast->fits[i].ranges);
  free(forecast->fits);
  free(forecast->nodes);
  free(forecast->error);
}

double doublings_beyond(double value, double least, double most) {
  if (!(value < least || value > most))
    return 0;
  double nearest = value < least ? least : most;
  return value * nearest > 0 ? fabs(log2(value / nearest)) : 1;
}

static void find_ranges(struct outcome *outcome, const struct observations *seen) {
  outcome->ranges = must_allocate(seen->width, sizeof *outcome->ranges);
  for (size_t column = 0; column < seen->width; column++)
    for (size_t i = 0; i < seen->count; i++) {
      double value = seen->rows[(i * (seen->width + 1)) + column];
      double *range = outcome->ranges[column];
      range[0] = i ? fmin(range[0], value) : value;
      range[1] = i ? fmax(range[1], value) : value;
    }
}

static double measure_reach(struct forecast *forecast, const struct fit *fit) {
  struct outcome *outcome = &forecast->fits[fit->number];
  if (!outcome->ranges)
    find_ranges(outcome, &fit->observations);
  double farthest = 0;
  for (size_t column = 0; column < fit->observations.width; column++) {
    size_t variable = fit->observations.variables[column];
    double value = forecast->values[variable];
    double doublings =
        doublings_beyond(value, outcome->ranges[column][0], outcome->ranges[column][1]);
    if (!doublings || (forecast->pipeline->variables[variable].kind != VARIABLE_ARGUMENT &&
                       !formula_uses(fit->formula, variable)))
      continue;
    farthest = fmax(farthest, doublings);
    if (doublings > outcome->doublings) {
      outcome->doublings = doublings;
      outcome->far_column = column;
      outcome->far_value = value;
    }
  }
  return farthest;
}

static void note_value(struct outcome *outcome, double value, double weight) {
  outcome->least = outcome->count ? fmin(outcome->least, value) : value;
  outcome->most = outcome->count ? fmax(outcome->most, value) : value;
  outcome->count += weight;
  outcome->sum += weight * value;
  size_t at = 0;
  while (at < outcome->distinct && at < LISTED_VALUES && outcome->values[at] != value)
    at++;
  outcome->distinct += at == outcome->distinct;
  if (at < LISTED_VALUES) {
    outcome->values[at] = value;
    outcome->counts[at] += weight;
  }
}

static void refuse(struct forecast *forecast, const struct node *node, const struct fit *fit) {
  const struct pipeline_model *pipeline = forecast->pipeline;
  const char *formula = formula_text(fit->formula, pipeline->variables);
  if (forecast->error)
    return;
  forecast->error =
      fit->role == ROLE_TRIPS
          ? must_format("the loop at %s has no exit with these values: its trips, %s, "
                        "are beyond counting",
                        node_label(node), formula)
          : must_format("%s, %s, is not finite with these values", fit_label(pipeline, node, fit),
                        formula);
}

static double evaluate(struct forecast *forecast, const struct node *node, const struct fit *fit,
                       struct visit visit) {
  if (!fit || visit.weight <= 0)
    return 0;
  double value = formula_value(fit->formula, forecast->values);
  if (!(fabs(value) < (fit->role == ROLE_TRIPS ? 0x1p53 : 1e100))) {
    refuse(forecast, node, fit);
    return 0;
  }
  if (fit->role != ROLE_ARGUMENT)
    value = fmin(fmax(value, 0), fit->role == ROLE_WHEN ? 1 : INFINITY);
  else if (fit->is_whole)
    value = round(value);
  struct outcome *outcome = &forecast->fits[fit->number];
  note_value(outcome, value, visit.weight);
  if (!outcome->doubt)
    outcome->doubt = formula_doubt(fit->formula, forecast->values);
  if (fit->guess.when && !outcome->is_guess)
    outcome->is_guess = formula_value(fit->guess.when, forecast->values) != 0;
  if (role_is_time(fit->role) && visit.is_billed) {
    forecast->error_ns += visit.weight * value * fit->error;
    forecast->doubling_ns += visit.weight * value * measure_reach(forecast, fit);
  }
  return value;
}

static double time_of(struct forecast *forecast, const struct node *node, enum role role,
                      struct visit visit) {
  return visit.weight * evaluate(forecast, node, node_fit(node, role), visit);
}

static enum dependence formula_dependence(const struct formula *formula, size_t trip) {
  enum operation operation = formula->operation;
  if (operation == OP_VARIABLE)
    return formula->variable == trip || formula->variable == trip + 1 ? ON_EACH_TRIP : ON_NOTHING;
  enum dependence most = ON_NOTHING;
  for (int i = 0; i < operation_arity(operation); i++) {
    enum dependence part = formula_dependence(formula->operands[i], trip);
    most = part > most ? part : most;
  }
  bool tests_an_end = (operation == OP_EQUAL || operation == OP_UNEQUAL) &&
                      formula->operands[0]->operation == OP_VARIABLE &&
                      formula_is_number(formula->operands[1], 0);
  return tests_an_end && most > ON_ENDS ? ON_ENDS : most;
}

static enum dependence list_dependence(const struct node *first, size_t trip) {
  enum dependence most = ON_NOTHING;
  for (const struct node *node = first; node; node = node->next) {
    enum dependence part = list_dependence(node->body, trip);
    most = part > most ? part : most;
    for (const struct fit *fit = node->fits; fit; fit = fit->next) {
      part = formula_dependence(fit->formula, trip);
      most = part > most ? part : most;
    }
  }
  return most;
}

static double follow_list(struct forecast *forecast, const struct node *first, struct visit visit);

static double follow_trips(struct forecast *forecast, const struct node *loop, double trips,
                           struct visit visit) {
  size_t variable = pipeline_trip_variable(forecast->pipeline, visit.loop_depth);
  bool is_numbered = visit.loop_depth++ < MAX_LOOP_DEPTH;
  int *dependence = &forecast->nodes[loop->number].dependence;
  if (!*dependence)
    *dependence = is_numbered ? list_dependence(loop->body, variable) : ON_NOTHING;
  double weight = visit.weight;
  if (*dependence == ON_NOTHING) {
    visit.weight *= trips;
    return follow_list(forecast, loop->body, visit);
  }
  trips = round(trips);
  if (*dependence == ON_EACH_TRIP && trips > MAX_STEPS)
    forecast->steps = MAX_STEPS;
  double ns = 0;
  for (int64_t trip = 0, alike = 1; trip < (int64_t)trips && !forecast->error; trip += alike) {
    alike = *dependence == ON_ENDS && trip == 1 && trips > 2 ? (int64_t)trips - 2 : 1;
    forecast->values[variable] = (double)trip;
    forecast->values[variable + 1] = trips - 1 - (double)trip;
    visit.weight = weight * (double)alike;
    ns += follow_list(forecast, loop->body, visit);
  }
  return ns;
}

static double follow_loop(struct forecast *forecast, const struct node *loop, struct visit visit) {
  double trips = evaluate(forecast, loop, node_fit(loop, ROLE_TRIPS), visit);
  struct visit entries = visit;
  struct visit returns = visit;
  entries.weight *= fmin(trips, 1);
  returns.weight *= fmax(trips - 1, 0);
  double ns = time_of(forecast, loop, ROLE_BEFORE, entries);
  ns += time_of(forecast, loop, ROLE_BETWEEN, returns);
  return ns + follow_trips(forecast, loop, trips, visit);
}

// A call that encloses events takes the time of those and their gaps, and any other its latency.
static double follow_call(struct forecast *forecast, const struct node *call, struct visit visit) {
  double *values = forecast->values;
  for (const struct fit *fit = call->fits; fit; fit = fit->next)
    if (fit->role == ROLE_ARGUMENT)
      values[fit->argument] = evaluate(forecast, call, fit, visit);
  for (const struct fit *fit = call->fits; fit; fit = fit->next)
    if (fit->role == ROLE_ARGUMENT)
      values[fit->argument + 1] = values[fit->argument];
  bool has_parts = node_fit(call, ROLE_AFTER) != NULL;
  double ns = time_of(forecast, call, has_parts ? ROLE_AFTER : ROLE_LATENCY, visit);
  return ns + follow_list(forecast, call->body, visit);
}

// Returns the time that it adds to its caller's.
static double follow(struct forecast *forecast, const struct node *node, struct visit visit) {
  if (++forecast->steps > MAX_STEPS && !forecast->error)
    forecast->error = must_format("the calls at %s differ from trip to trip, and there are more "
                                  "than the limit of %d to follow",
                                  node_label(node), MAX_STEPS);
  visit.is_billed &= !node->is_beside;
  double before_ns = node->kind == NODE_CALL ? time_of(forecast, node, ROLE_BEFORE, visit) : 0;
  double ns = 0;
  if (node->kind == NODE_ARM)
    visit.weight *= evaluate(forecast, node, node_fit(node, ROLE_WHEN), visit);
  if (node->kind == NODE_CALL)
    ns = follow_call(forecast, node, visit);
  else if (node->kind == NODE_LOOP)
    ns = follow_loop(forecast, node, visit);
  else
    ns = follow_list(forecast, node->body, visit);
  forecast->nodes[node->number].count += visit.weight;
  forecast->nodes[node->number].ns += ns;
  return node->is_beside ? 0 : before_ns + ns;
}

// A call's arguments stay the previous ones only until its list ends.
static double follow_list(struct forecast *forecast, const struct node *first, struct visit visit) {
  if (!first || visit.weight <= 0)
    return 0;
  size_t size = forecast->pipeline->variable_count * sizeof(double);
  double outer[MAX_VARIABLES];
  memcpy(outer, forecast->values, size);
  double ns = 0;
  for (const struct node *node = first; node && !forecast->error; node = node->next) {
    if (node->is_beside)
      memcpy(forecast->values, outer, size);
    ns += follow(forecast, node, visit);
  }
  memcpy(forecast->values, outer, size);
  return ns;
}

static void check_total(struct forecast *forecast) {
  if (!(forecast->total_ns < 1e30) && !forecast->error)
    forecast->error = must_copy("the time is beyond counting with these values");
}

void forecast_run(struct forecast *forecast) {
  forecast->total_ns = follow(forecast, forecast->pipeline->root, (struct visit){1, 0, true});
  forecast->stray_ns = forecast->total_ns * forecast->pipeline->stray;
  forecast->total_ns += forecast->stray_ns;
  check_total(forecast);
}

double forecast_call(struct forecast *forecast, const struct node *call, double count) {
  double ns = time_of(forecast, call, ROLE_LATENCY, (struct visit){count, 0, true});
  forecast->total_ns += ns;
  check_total(forecast);
  return ns;
}

// Three independent parts, as logarithms: how runs scatter about the model, how far its formulas
// missed values that were held out, and drift beyond the trained range.
void forecast_interval(const struct forecast *forecast, double *low_ns, double *high_ns) {
  const struct pipeline_model *pipeline = forecast->pipeline;
  double total_ns = fmax(forecast->total_ns, 1e-9);
  double error = forecast->error_ns / total_ns;
  double doublings = forecast->doubling_ns / total_ns;
  for (size_t i = 0; i < pipeline->parameter_count; i++) {
    const struct variable *parameter = &pipeline->variables[i];
    if (nodes_use(pipeline->root, i))
      doublings = fmax(
          doublings, doublings_beyond(forecast->values[i], parameter->least, parameter->most) / 2);
  }
  double margin = hypot(hypot(pipeline->scatter, 2 * error), doublings * (DRIFT + error));
  margin = fmin(fmax(margin, pipeline->runs < 3 ? log(2) : 0), 20);
  *low_ns = forecast->total_ns / exp(margin);
  *high_ns = forecast->total_ns * exp(margin);
}

bool node_is_expected(const struct forecast *forecast, const struct node *node) {
  bool is_expected = node->kind == NODE_CALL && forecast->nodes[node->number].count > 0;
  for (const struct node *part = node->body; part && !is_expected; part = part->next)
    is_expected = node_is_expected(forecast, part);
  return is_expected;
}

bool arm_is_certain(const struct forecast *forecast, const struct node *arm) {
  return forecast->fits[node_fit(arm, ROLE_WHEN)->number].least == 1;
}
