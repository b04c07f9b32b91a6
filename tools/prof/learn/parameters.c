// Makes one table of the parameters that the runs gave, each in its own order and spelling.
#include "learn/intake.h"

#include "learn/fitting.h"
#include "learn/store.h"
#include "model/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double text_position(struct raw_parameter *parameter, const char *text) {
  size_t count = catalog_size(&parameter->numbers);
  size_t position = catalog_add(&parameter->numbers, "%s", text);
  if (position == count) {
    parameter->texts = must_extend(parameter->texts, count, sizeof *parameter->texts);
    parameter->texts[count] = store_copy(text);
  }
  return (double)position;
}

static size_t parameter_number(struct recording *recording, const struct log_run *run,
                               const char *name) {
  struct intake *intake = recording->intake;
  for (size_t i = 0; i < intake->parameter_count; i++)
    if (strcmp(intake->parameters[i].name, name) == 0)
      return i;
  if (intake->parameter_count == MAX_PARAMETERS)
    fail("%s: %s has more than the limit of %d parameters", run->place, run->pipeline,
         MAX_PARAMETERS);
  intake->parameters[intake->parameter_count] =
      (struct raw_parameter){.name = store_copy(name), .first_lacking = intake->first_place};
  return intake->parameter_count++;
}

void parameters_take(struct recording *recording, const struct log_run *from) {
  struct intake *intake = recording->intake;
  double *values = recording->runs[recording->run_count].parameters;
  intake->text_masks = must_extend(intake->text_masks, recording->run_count, sizeof(uint16_t));
  for (size_t i = 0; i < MAX_PARAMETERS; i++)
    values[i] = NAN;
  for (size_t i = 0; i < from->parameter_count; i++) {
    const struct log_value *given = &from->parameters[i];
    size_t number = parameter_number(recording, from, given->name);
    if (given->text)
      intake->text_masks[recording->run_count] |= 1U << number;
    values[number] =
        given->text ? text_position(&intake->parameters[number], given->text) : given->number + 0.0;
  }
  for (size_t i = 0; i < intake->parameter_count; i++)
    if (!isfinite(values[i]) && !intake->parameters[i].first_lacking)
      intake->parameters[i].first_lacking = store_copy(from->place);
  if (!intake->first_place)
    intake->first_place = store_copy(from->place);
}

static size_t count_lacking(const struct recording *recording, size_t number) {
  size_t lacking = 0;
  for (size_t i = 0; i < recording->run_count; i++)
    lacking += !isfinite(recording->runs[i].parameters[number]);
  return lacking;
}

// Where some runs give text, the numbers that others give are text too.
static void make_text(struct recording *recording, size_t number) {
  struct raw_parameter *parameter = &recording->intake->parameters[number];
  const char *example = NULL;
  for (size_t i = 0; i < recording->run_count; i++) {
    double *value = &recording->runs[i].parameters[number];
    if ((recording->intake->text_masks[i] >> number & 1) || !isfinite(*value))
      continue;
    example = variable_value_text(&(struct variable){0}, *value);
    *value = text_position(parameter, example);
  }
  if (example)
    pipeline_warn(recording->model,
                  "%s is a number in some runs (%s) and text in others (%s), so "
                  "it is taken as text",
                  parameter->name, example, parameter->texts[0]);
}

// Returns whether to keep the parameter, and so to lose the runs without it.
static bool is_worth_keeping(struct recording *recording, size_t number) {
  const struct raw_parameter *parameter = &recording->intake->parameters[number];
  size_t lacking = count_lacking(recording, number);
  bool is_kept = 2 * lacking <= recording->run_count;
  if (lacking)
    pipeline_warn(recording->model,
                  "the parameter %s is missing from %zu of %s, first at %s, so %s", parameter->name,
                  lacking, figure_things(recording->run_count, "run", "runs").text,
                  parameter->first_lacking, is_kept ? "those are left out" : "it is ignored");
  return is_kept;
}

static void keep_whole_runs(struct recording *recording, const size_t *kept, size_t kept_count) {
  size_t count = 0;
  for (size_t i = 0; i < recording->run_count; i++) {
    struct run run = recording->runs[i];
    bool is_whole = true;
    for (size_t j = 0; j < kept_count; j++)
      is_whole &= isfinite(run.parameters[j] = run.parameters[kept[j]]);
    if (is_whole)
      recording->runs[count++] = run;
  }
  recording->run_count = count;
}

// Texts that only discarded runs had are forgotten.
static void describe(struct recording *recording, const struct raw_parameter *parameter,
                     size_t number) {
  struct variable *variable = &recording->model->variables[number];
  struct raw_parameter used = {0};
  double *values = must_allocate(recording->run_count, sizeof *values);
  for (size_t i = 0; i < recording->run_count; i++) {
    double *value = &recording->runs[i].parameters[number];
    if (parameter->texts)
      *value = text_position(&used, parameter->texts[(size_t)*value]);
    values[i] = *value;
  }
  sort_numbers(values, recording->run_count);
  *variable = (struct variable){.name = parameter->name,
                                .texts = store_adopt(used.texts),
                                .text_count = catalog_size(&used.numbers),
                                .least = values[0],
                                .most = values[recording->run_count - 1]};
  for (size_t i = 0; i < recording->run_count; i++)
    variable->distinct += !i || values[i] != values[i - 1];
  catalog_free(&used.numbers);
  free(values);
}

void parameters_settle(struct recording *recording) {
  struct intake *intake = recording->intake;
  struct pipeline_model *model = recording->model;
  size_t kept[MAX_PARAMETERS];
  size_t count = 0;
  for (size_t i = 0; i < intake->parameter_count; i++) {
    if (intake->parameters[i].texts)
      make_text(recording, i);
    if (is_worth_keeping(recording, i))
      kept[count++] = i;
  }
  keep_whole_runs(recording, kept, count);
  for (size_t i = 0; i < count && recording->run_count; i++)
    describe(recording, &intake->parameters[kept[i]], i);
  model->variable_count = model->parameter_count = count;
  model->runs = recording->run_count;
}
