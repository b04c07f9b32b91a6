#include "learn/learner.h"

#include "learn/doubt.h"
#include "learn/progress.h"
#include "learn/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OBSERVATIONS = 120 };

static struct fit *add_fit(struct node *node, enum role role) {
  struct fit **link = &node->fits;
  while (*link && (*link)->role <= role)
    link = &(*link)->next;
  struct fit *fit = store_allocate(1, sizeof *fit);
  *fit = (struct fit){.next = *link, .role = role};
  return *link = fit;
}

struct quantity *quantity_open(struct learner *learner, struct node *node, enum role role,
                               size_t loop_depth, const struct symbol *source, bool source_is_own) {
  const struct pipeline_model *model = learner->recording->model;
  struct quantity *quantity = must_allocate(1, sizeof *quantity);
  *quantity = (struct quantity){.node = node, .fit = add_fit(node, role), .source = source};
  quantity->loop_depth = role_is_time(role) ? 0 : loop_depth;
  size_t width = 0;
  for (; width < pipeline_trip_variable(model, quantity->loop_depth); width++)
    quantity->columns[width] = width;
  for (size_t i = 0; source && i < source->argument_count; i++)
    quantity->columns[width++] = source->arguments[i] + !source_is_own;
  quantity->gathering.summary = role == ROLE_WHEN ? SUMMARY_NONE : SUMMARY_MEAN;
  quantity->gathering.points =
      (struct points){.width = width, .variables = model->variables, .columns = quantity->columns};
  if (role_is_time(role)) {
    quantity->gathering.summary = SUMMARY_TYPICAL;
    learner->times = must_extend(learner->times, learner->time_count, sizeof *learner->times);
    learner->times[learner->time_count++] = quantity;
  }
  return quantity;
}

void setting_values(const struct learner *learner, const struct setting *setting, size_t loop_depth,
                    double *values) {
  const struct pipeline_model *model = learner->recording->model;
  memcpy(values, learner->recording->runs[setting->run].parameters,
         model->parameter_count * sizeof *values);
  for (; loop_depth--; setting = setting->outer) {
    values[pipeline_trip_variable(model, loop_depth)] = setting->trip;
    values[pipeline_trip_variable(model, loop_depth) + 1] = setting->trips_left;
  }
}

void quantity_add(const struct learner *learner, struct quantity *quantity,
                  const struct setting *setting, const struct event *source, double value) {
  const struct recording *recording = learner->recording;
  double row[MAX_COLUMNS];
  setting_values(learner, setting, quantity->loop_depth, row);
  double *arguments = row + pipeline_trip_variable(recording->model, quantity->loop_depth);
  for (size_t i = 0; quantity->source && i < quantity->source->argument_count; i++)
    arguments[i] = recording->values[source->arguments + i];
  gathering_add(&quantity->gathering, row, setting->run, value);
}

static bool can_be_axis(struct points points, size_t column) {
  return !points_variable(points, column)->text_count && points_vary(points, column);
}

// Keeps the columns that the formula has, a call's own arguments, and one to plot against.
static struct observations observe(struct points points, const struct formula *formula) {
  size_t columns[MAX_COLUMNS];
  struct observations kept = {.variables = store_allocate(points.width, sizeof(unsigned))};
  for (size_t column = 0; column < points.width; column++)
    if (formula_uses(formula, column) || points_variable(points, column)->kind == VARIABLE_ARGUMENT)
      columns[kept.width++] = column;
  bool has_axis = false;
  for (size_t i = 0; i < kept.width; i++)
    has_axis |= can_be_axis(points, columns[i]);
  for (size_t column = 0; column < points.width && !has_axis; column++)
    if ((has_axis = can_be_axis(points, column)))
      columns[kept.width++] = column;
  struct points sample = points_sample(points, MOST_OBSERVATIONS);
  kept.count = sample.count;
  double *cell = kept.rows = store_allocate(kept.count * (kept.width + 1), sizeof(double));
  for (size_t i = 0; i < kept.width; i++)
    kept.variables[i] = points.columns[columns[i]];
  for (size_t i = 0; i < kept.count; i++) {
    for (size_t j = 0; j < kept.width; j++)
      *cell++ = sample.items[i].row[columns[j]];
    *cell++ = sample.items[i].value;
  }
  return kept;
}

static void settle(struct fit *fit, struct points points, struct curve curve) {
  fit->formula = formula_copy(curve.formula, points.columns);
  fit->error = fmin(curve.error, 2);
  fit->constant_error = fmin(curve.constant_error, 2);
  fit->observations = observe(points, curve.formula);
}

static void close_quantity(struct quantity *quantity) {
  gathering_free(&quantity->gathering);
  free(quantity);
}

void quantity_fit_time(struct learner *learner, struct quantity *quantity) {
  struct points points = gathering_finish(&quantity->gathering);
  struct fit *fit = quantity->fit;
  bool is_needed = points.count && (fit->role == ROLE_LATENCY || fit->role == ROLE_AFTER);
  for (size_t i = 0; i < points.count; i++)
    is_needed |= points.items[i].value > 0;
  if (is_needed) {
    const struct hints none = {0};
    settle(fit, points, regression_fit(points, quantity->is_alone ? &none : &learner->hints, true));
  } else {
    struct fit **link = &quantity->node->fits;
    while (*link != fit)
      link = &(*link)->next;
    *link = fit->next;
  }
  close_quantity(quantity);
}

// "with n=1024, mode=fast"
static const char *describe_setting(struct points points, const struct point *point) {
  const char *text = "";
  for (size_t column = 0; column < points.width; column++) {
    const struct variable *variable = points_variable(points, column);
    if (variable->kind == VARIABLE_PARAMETER)
      text = store_adopt(must_format("%s%s%s=%s", text, *text ? ", " : "with ", variable->name,
                                     variable_value_text(variable, point->row[column])));
  }
  return *text ? text : "in runs without parameters";
}

static void warn_of_count(struct learner *learner, const struct quantity *quantity,
                          struct points points) {
  struct pipeline_model *model = learner->recording->model;
  const char *label = fit_label(model, quantity->node, quantity->fit);
  const struct point *point = points.items;
  while (point < points.items + points.count - 1 && point->least == point->most)
    point++;
  if (point->least == point->most)
    pipeline_warn(model, "no exact formula gives %s, so it is estimated", label);
  else if (quantity->fit->role == ROLE_TRIPS)
    pipeline_warn(model,
                  "the loop at %s has no exit that a parameter explains: %s it made from "
                  "%.15g to %.15g trips, so its mean is estimated",
                  node_label(quantity->node), describe_setting(points, point), point->least,
                  point->most);
  else
    pipeline_warn(model,
                  "no parameter explains %s: %s it ranged from %.15g to %.15g, so its mean "
                  "is estimated",
                  label, describe_setting(points, point), point->least, point->most);
}

static double constant_error_of(struct points points) {
  double *values = must_allocate(points.count, sizeof *values);
  for (size_t i = 0; i < points.count; i++)
    values[i] = points.items[i].value;
  double median = median_of(values, points.count);
  double sum = 0;
  for (size_t i = 0; i < points.count; i++)
    sum += relative_error(median, values[i]);
  free(values);
  return sum / (double)points.count;
}

// Another call's arguments are used only where the parameters and trips will not do.
void quantity_fit_count(struct learner *learner, struct quantity *quantity) {
  const struct pipeline_model *model = learner->recording->model;
  struct fit *fit = quantity->fit;
  progress_step("%s: fitting %s", model->name, fit_label(model, quantity->node, fit));
  struct points points = gathering_finish(&quantity->gathering);
  struct points narrow = points;
  narrow.width = pipeline_trip_variable(model, quantity->loop_depth);
  const struct formula *formula = exact_fit(narrow, &learner->hints);
  if (!formula && narrow.width < points.width)
    formula = exact_fit(points, &learner->hints);
  if (formula)
    fit->guess = doubt_exact(formula, points);
  if (formula && fit->role == ROLE_TRIPS)
    formula = doubt_growth(formula, points);
  fit->is_exact = formula != NULL;
  fit->is_whole = true;
  for (size_t i = 0; i < points.count; i++)
    fit->is_whole &= points.items[i].least == floor(points.items[i].least);
  if (formula) {
    double constant_error = constant_error_of(points_sample(points, 1000));
    settle(fit, points, (struct curve){.formula = formula, .constant_error = constant_error});
  } else {
    warn_of_count(learner, quantity, points);
    settle(fit, points, regression_fit(points, &learner->hints, false));
  }
  close_quantity(quantity);
}

static void warn_of_branch(struct learner *learner, const struct node *arm, struct points points) {
  struct points sample = points_sample(points, 1000);
  const char *cause = "no short test of the parameters tells its sides apart";
  for (size_t i = 0, found = 0; i < sample.count && !found; i++)
    for (size_t j = 0; j < i && !found; j++)
      if ((found = memcmp((const void *)sample.items[i].row, (const void *)sample.items[j].row,
                          points.width * sizeof(double)) == 0))
        cause = store_adopt(
            must_format("%s it went both ways", describe_setting(points, &sample.items[i])));
  pipeline_warn(learner->recording->model,
                "no parameter explains the branch between %s and %s: %s, "
                "so each side is weighed by how often it was taken",
                node_label(arm), node_label(arm->next), cause);
}

// The errors are the shares of visits that the guard, or the commoner answer, gets wrong.
static void settle_arm(struct fit *fit, struct points points, size_t arm,
                       const struct formula *share) {
  double visits = 0;
  double taken = 0;
  double wrong = 0;
  struct points outcomes = points;
  outcomes.items = must_allocate(points.count, sizeof *outcomes.items);
  for (size_t i = 0; i < points.count; i++) {
    struct point *point = &outcomes.items[i];
    *point = points.items[i];
    point->value = point->value == (double)arm;
    visits += (double)point->count;
    taken += (double)point->count * point->value;
    wrong += (double)point->count * ((formula_value(share, point->row) > 0.5) != point->value);
  }
  settle(fit, outcomes,
         (struct curve){share, wrong / visits, fmin(taken, visits - taken) / visits, 0});
  free(outcomes.items);
}

void quantity_fit_branch(struct learner *learner, struct quantity *quantity) {
  progress_step("%s: fitting the branch to %s", learner->recording->model->name,
                node_label(quantity->node));
  struct points points = gathering_finish(&quantity->gathering);
  size_t count = 1;
  for (const struct node *arm = quantity->node->next; arm; arm = arm->next)
    count++;
  const struct formula **shares = store_allocate(count, sizeof *shares);
  const struct hints known = learner->hints;
  bool is_decided = guard_fit(points, &learner->hints, count, shares);
  if (is_decided)
    quantity->fit->guess = doubt_guard(shares, count, points, &known);
  else
    warn_of_branch(learner, quantity->node, points);
  size_t number = 0;
  for (struct node *arm = quantity->node; arm; arm = arm->next, number++) {
    struct fit *fit = number ? add_fit(arm, ROLE_WHEN) : quantity->fit;
    fit->is_exact = is_decided;
    settle_arm(fit, points, number, shares[number]);
  }
  close_quantity(quantity);
}
