#include "learn/intake.h"

#include "learn/fitting.h"
#include "learn/progress.h"
#include "learn/store.h"
#include "model/units.h"

#include <fnmatch.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARGUMENT_NAMES = (MAX_VARIABLES - MAX_PARAMETERS - (2 * MAX_LOOP_DEPTH)) / 2 };

void pipeline_warn(struct pipeline_model *pipeline, const char *format, ...) {
  char *text = NULL;
  va_list values;
  va_start(values, format);
  int length = vasprintf(&text, format, values);
  va_end(values);
  const char **warnings = store_allocate(pipeline->warning_count + 1, sizeof *warnings);
  for (size_t i = 0; i < pipeline->warning_count; i++)
    warnings[i] = pipeline->warnings[i];
  warnings[pipeline->warning_count++] = store_adopt(must(length < 0 ? NULL : text));
  pipeline->warnings = warnings;
  progress_clear();
  complain("warning: %s: %s", pipeline->name, text);
}

static size_t add_symbol(struct recording *recording, struct symbol symbol) {
  if (recording->symbol_count == MAX_SYMBOLS)
    fail("%s has more than the limit of %d different calls", recording->model->name, MAX_SYMBOLS);
  symbol.name = store_copy(symbol.name);
  symbol.site = store_copy(symbol.site);
  symbol.detail = store_copy(symbol.detail);
  recording->symbols = must_extend(recording->symbols, recording->symbol_count, sizeof symbol);
  recording->symbols[recording->symbol_count] = symbol;
  return recording->symbol_count++;
}

static unsigned argument_number(struct recording *recording, const char *name) {
  struct intake *intake = recording->intake;
  size_t count = catalog_size(&intake->arguments);
  for (size_t i = 0; i < count; i++)
    if (strcmp(intake->argument_names[i], name) == 0)
      return i;
  if (count == MAX_ARGUMENT_NAMES)
    fail("%s has more than the limit of %d argument names", recording->model->name,
         MAX_ARGUMENT_NAMES);
  intake->argument_names = must_extend(intake->argument_names, count, sizeof(char *));
  intake->argument_names[count] = store_copy(name);
  return catalog_add(&intake->arguments, "%s", name);
}

// Keeps the numbers, sorted by name since lines may give them in any order. Returns the texts.
static char *take_arguments(struct recording *recording, const char *place,
                            const struct log_event *event, struct symbol *symbol) {
  struct intake *intake = recording->intake;
  char *detail = NULL;
  for (size_t i = 0; i < event->argument_count; i++) {
    const struct log_value *argument = &event->arguments[i];
    if (argument->text && event->kind != LOG_ITERATION) {
      char *longer = must_format("%s%s%s=%s", detail ? detail : "", detail ? " " : "",
                                 argument->name, argument->text);
      free(detail);
      detail = longer;
    }
    if (argument->text || !isfinite(argument->number))
      continue;
    if (symbol->argument_count == MAX_ARGUMENTS && event->kind == LOG_CALL)
      fail("%s: %s has more than the limit of %d numeric arguments", place, event->name,
           MAX_ARGUMENTS);
    if (symbol->argument_count == MAX_ARGUMENTS)
      continue; // these are parameters, which have their own models
    recording->values = must_extend(recording->values, intake->value_count, sizeof(double));
    double *values = recording->values + intake->value_count++ - symbol->argument_count;
    unsigned number = argument_number(recording, argument->name);
    size_t at = symbol->argument_count++;
    for (; at && symbol->arguments[at - 1] > number; at--) {
      symbol->arguments[at] = symbol->arguments[at - 1];
      values[at] = values[at - 1];
    }
    symbol->arguments[at] = number;
    values[at] = argument->number + 0.0; // never -0
  }
  return detail;
}

static size_t take_symbol(struct recording *recording, const char *place,
                          const struct log_event *event) {
  struct catalog *catalog = &recording->intake->symbols;
  struct symbol symbol = {event->name, event->site, "", .kind = event->kind};
  char *detail = take_arguments(recording, place, event, &symbol);
  char names[MAX_ARGUMENTS + 2] = {(char)('a' + event->kind)};
  for (size_t i = 0; i < symbol.argument_count; i++)
    names[i + 1] = (char)(symbol.arguments[i] + 1);
  size_t number =
      catalog_add(catalog, "%s" KEY_BREAK "%s" KEY_BREAK "%s", names, event->name, event->site);
  symbol.plain = number;
  if (number == recording->symbol_count)
    add_symbol(recording, symbol);
  if (detail && recording->symbols[symbol.plain].variants <= MAX_CATEGORIES) {
    symbol.detail = detail;
    number = catalog_add(catalog, KEY_BREAK "%zu %s", symbol.plain, detail);
    if (number == recording->symbol_count) {
      recording->symbols[symbol.plain].variants++;
      add_symbol(recording, symbol);
    }
  }
  free(detail);
  return number;
}

void event_identify(struct recording *recording, size_t number, const struct log_event *event,
                    const char *place) {
  struct raw_event *raw = &recording->intake->events[number];
  raw->arguments = recording->intake->value_count;
  raw->symbol = take_symbol(recording, place, event);
}

static struct recording *recording_of(struct recordings *recordings, const char *name) {
  size_t number = catalog_add(&recordings->names, "%s", name);
  if (number < recordings->count)
    return &recordings->items[number];
  recordings->items = must_extend(recordings->items, recordings->count, sizeof(struct recording));
  struct recording *recording = &recordings->items[recordings->count++];
  recording->model = store_allocate(1, sizeof *recording->model);
  recording->model->name = store_copy(name);
  recording->intake = must_allocate(1, sizeof *recording->intake);
  catalog_add(&recording->intake->symbols, KEY_BREAK);
  add_symbol(recording, (struct symbol){name, "", "", .kind = LOG_PIPELINE});
  return recording;
}

struct reading {
  struct recordings *recordings;
  struct nesting nesting;
};

static void take_run(const struct log_run *run, void *context) {
  struct reading *reading = context;
  struct recordings *recordings = reading->recordings;
  nesting_note_run(&reading->nesting, run);
  const char *name = run->is_process ? "process" : run->pipeline;
  if (recordings->glob && fnmatch(recordings->glob, name, 0) != 0)
    return;
  struct recording *recording = recording_of(recordings, name);
  recording->is_process = run->is_process;
  recording->has_parameters |= run->parameter_count > 0;
  struct intake *intake = recording->intake;
  if (run->dropped_events || (run->is_unfinished && run->parameter_count)) {
    intake->incomplete_runs++;
    return;
  }
  size_t before = recordings->events;
  if ((recordings->events += run->event_count + 1) > MAX_EVENTS)
    fail("%s: the logs have more than the limit of %s events", run->place,
         figure_count(MAX_EVENTS).text);
  if (before >> 16 != recordings->events >> 16)
    progress_step("reading %s", run->place);
  recording->runs = must_extend(recording->runs, recording->run_count, sizeof(struct run));
  recording->runs[recording->run_count] = (struct run){.first_event = intake->event_count,
                                                       .event_count = run->event_count,
                                                       .wall_ns = (double)run->wall_ns,
                                                       .is_timed = run->is_timed};
  parameters_take(recording, run);
  recording->run_count++;
  for (size_t i = 0; i < run->event_count; i++) {
    const struct log_event *event = &run->events[i];
    struct raw_event raw = {.thread = event->thread,
                            .parent = event->parent,
                            .start_ns = event->start_ns,
                            .latency_ns = event->latency_ns};
    intake->events = must_extend(intake->events, intake->event_count, sizeof raw);
    size_t number = intake->event_count++;
    intake->events[number] = raw;
    if (event->kind == LOG_PIPELINE && !event->argument_count)
      nesting_note_call(&reading->nesting, run, event, recording - recordings->items, number);
    else
      event_identify(recording, number, event, run->place);
  }
}

void recordings_read(struct recordings *recordings, const char *path) {
  struct reading reading = {.recordings = recordings};
  log_read(path, take_run, &reading);
  nesting_resolve(&reading.nesting, recordings->items);
}

static void add_variable(struct pipeline_model *model, enum variable_kind kind, const char *name) {
  model->variables[model->variable_count++] = (struct variable){.name = name, .kind = kind};
}

static void list_variables(struct recording *recording) {
  struct pipeline_model *model = recording->model;
  for (int depth = 1; depth <= MAX_LOOP_DEPTH; depth++) {
    const char *suffix = store_adopt(must_format("%.0d", depth > 1 ? depth : 0));
    add_variable(model, VARIABLE_TRIP, store_adopt(must_format("trip%s", suffix)));
    add_variable(model, VARIABLE_TRIPS_LEFT, store_adopt(must_format("trips_left%s", suffix)));
  }
  for (size_t i = 0; i < recording->symbol_count; i++) {
    struct symbol *symbol = &recording->symbols[i];
    for (size_t j = 0; j < symbol->argument_count; j++)
      symbol->arguments[j] = model->variable_count + (2 * symbol->arguments[j]);
  }
  for (size_t i = 0; i < catalog_size(&recording->intake->arguments); i++) {
    add_variable(model, VARIABLE_ARGUMENT, recording->intake->argument_names[i]);
    add_variable(model, VARIABLE_PREVIOUS, recording->intake->argument_names[i]);
  }
}

static void free_intake(struct recording *recording) {
  struct intake *intake = recording->intake;
  for (size_t i = 0; i < intake->parameter_count; i++) {
    catalog_free(&intake->parameters[i].numbers);
    free(intake->parameters[i].texts);
  }
  catalog_free(&intake->symbols);
  catalog_free(&intake->arguments);
  free(intake->argument_names);
  free(intake->text_masks);
  free(intake->events);
  free(intake);
  recording->intake = NULL;
}

void recording_finish(struct recording *recording) {
  struct intake *intake = recording->intake;
  struct pipeline_model *model = recording->model;
  if (intake->incomplete_runs)
    pipeline_warn(model, "left out %s whose events were not all recorded",
                  figure_things(intake->incomplete_runs, "run", "runs").text);
  size_t others = 2 * (MAX_LOOP_DEPTH + catalog_size(&intake->arguments));
  model->variables = store_allocate(intake->parameter_count + others, sizeof *model->variables);
  parameters_settle(recording);
  list_variables(recording);
  events_arrange(recording);
  free_intake(recording);
}

void recording_free(struct recording *recording) {
  if (recording->intake)
    free_intake(recording);
  free(recording->runs);
  free(recording->events);
  free(recording->values);
  free(recording->symbols);
}
