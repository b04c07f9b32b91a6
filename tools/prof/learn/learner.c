// Walks a pipeline's tree with the settings of all the visits to each node, and measures what the
// node needs. Each gap between events is claimed once, by the outermost node that starts after it.
#include "learn/learner.h"

#include "learn/progress.h"
#include "learn/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 12 };

static void learn_list(struct learner *learner, struct node **link, struct settings settings,
                       int nesting);

static struct settings new_settings(struct settings like, size_t count) {
  like.items = must_allocate(count, sizeof *like.items);
  like.count = count;
  return like;
}

static struct event *first_event(const struct learner *learner, const struct node *node,
                                 size_t visit) {
  return &learner->recording->events[node->visits->spans.items[visit].begin];
}

static struct quantity *open_here(struct learner *learner, struct node *node, enum role role,
                                  struct settings settings) {
  return quantity_open(learner, node, role, settings.loop_depth, settings.previous, false);
}

static void claim_gap(struct learner *learner, struct quantity *gaps, const struct setting *setting,
                      struct event *event) {
  quantity_add(learner, gaps, setting, setting->previous, event->before_ns);
  event->before_ns = 0;
}

static void learn_arguments(struct learner *learner, struct node *call, const struct symbol *symbol,
                            struct settings settings) {
  for (size_t argument = 0; argument < symbol->argument_count; argument++) {
    struct quantity *values = open_here(learner, call, ROLE_ARGUMENT, settings);
    values->fit->argument = symbol->arguments[argument];
    for (size_t i = 0; i < settings.count; i++)
      quantity_add(learner, values, &settings.items[i], settings.items[i].previous,
                   learner->recording->values[first_event(learner, call, i)->arguments + argument]);
    quantity_fit_count(learner, values);
  }
}

static void learn_inside(struct learner *learner, struct node *call, struct settings settings,
                         int nesting) {
  bool has_any[2] = {false, false};
  for (size_t i = 0; i < settings.count; i++) {
    has_any[0] |= first_event(learner, call, i)->ordered > 0;
    has_any[1] |= first_event(learner, call, i)->beside > 0;
  }
  struct quantity *after = has_any[0] ? open_here(learner, call, ROLE_AFTER, settings) : NULL;
  for (size_t i = 0; after && i < settings.count; i++)
    quantity_add(learner, after, &settings.items[i], settings.items[i].previous,
                 first_event(learner, call, i)->after_ns);
  struct node **link = &call->body;
  for (int is_beside = 0; is_beside < 2; is_beside++) {
    if (!has_any[is_beside])
      continue;
    struct spans spans = {store_allocate(settings.count, sizeof(struct span)), settings.count};
    for (size_t i = 0; i < settings.count; i++) {
      const struct event *event = first_event(learner, call, i);
      uint32_t begin = event->first + (is_beside ? event->ordered : 0);
      spans.items[i] = (struct span){begin, begin + (is_beside ? event->beside : event->ordered)};
    }
    *link = is_beside ? shape_unordered(learner->recording, spans)
                      : shape_in_order(learner->recording, spans, learner->labels);
    for (struct node *node = *link; is_beside && node; node = node->next) {
      node->is_beside = true;
      if (node->kind == NODE_BRANCH) // which is not shown itself
        node->body->body->is_beside = true;
    }
    learn_list(learner, link, settings, nesting + 1);
    while (*link)
      link = &(*link)->next;
  }
}

// A call with arguments becomes the previous one, for what it encloses and for what follows it.
static void learn_call(struct learner *learner, struct node *call, struct settings *settings,
                       int nesting) {
  const struct symbol *symbol = &learner->recording->symbols[first_event(learner, call, 0)->symbol];
  struct quantity *gaps = open_here(learner, call, ROLE_BEFORE, *settings);
  for (size_t i = 0; i < settings->count; i++)
    claim_gap(learner, gaps, &settings->items[i], first_event(learner, call, i));
  learn_arguments(learner, call, symbol, *settings);
  bool has_arguments = symbol->argument_count > 0;
  settings->previous = has_arguments ? symbol : settings->previous;
  for (size_t i = 0; has_arguments && i < settings->count; i++)
    settings->items[i].previous = first_event(learner, call, i);
  if (symbol->kind == LOG_ITERATION)
    return;
  struct quantity *latencies =
      quantity_open(learner, call, ROLE_LATENCY, 0, settings->previous, has_arguments);
  for (size_t i = 0; i < settings->count; i++)
    quantity_add(learner, latencies, &settings->items[i], settings->items[i].previous,
                 first_event(learner, call, i)->latency_ns);
  if (nesting < MAX_NESTING)
    learn_inside(learner, call, *settings, nesting);
}

// An argument that stays the same from trip to trip is likely to be the size of a chunk.
static void note_chunk_sizes(struct learner *learner, const struct node *loop) {
  const struct recording *recording = learner->recording;
  size_t longest = 0;
  for (size_t i = 0; i < loop->visits->spans.count; i++)
    if (loop->visits->choices[i] > loop->visits->choices[longest])
      longest = i;
  struct span span = loop->visits->spans.items[longest];
  size_t trip_length = (span.end - span.begin) / loop->visits->choices[longest];
  for (size_t at = span.begin; at < span.begin + trip_length && at + trip_length < span.end; at++) {
    const struct event *event = &recording->events[at];
    const struct event *next = &event[trip_length];
    for (size_t i = 0; i < recording->symbols[event->symbol].argument_count; i++) {
      double value = recording->values[event->arguments + i];
      if (next->symbol == event->symbol && recording->values[next->arguments + i] == value)
        hints_add_constant(&learner->hints, value);
    }
  }
}

static void learn_loop(struct learner *learner, struct node *loop, struct settings settings,
                       int nesting) {
  note_chunk_sizes(learner, loop);
  const struct spans trips = loop->body->visits->spans;
  struct settings inner = new_settings(settings, trips.count);
  bool is_numbered = settings.loop_depth < MAX_LOOP_DEPTH;
  inner.loop_depth += is_numbered;
  struct quantity *counts = open_here(learner, loop, ROLE_TRIPS, settings);
  struct quantity *gaps[2] = {open_here(learner, loop, ROLE_BEFORE, settings),
                              open_here(learner, loop, ROLE_BETWEEN, settings)};
  for (size_t i = 0, next = 0; i < settings.count; i++) {
    const struct setting *outer = &settings.items[i];
    uint32_t count = loop->visits->choices[i];
    quantity_add(learner, counts, outer, outer->previous, count);
    // A trip's first node may be skipped, but its span still starts where the trip does.
    for (uint32_t trip = 0; trip < count; trip++, next++) {
      struct setting numbered = {outer, outer->previous, outer->run, trip, count - 1 - trip};
      inner.items[next] = is_numbered ? numbered : *outer;
      if (!loop->is_unordered)
        claim_gap(learner, gaps[trip > 0], outer, first_event(learner, loop->body, next));
    }
  }
  quantity_fit_count(learner, counts);
  learn_list(learner, &loop->body, inner, nesting);
  free(inner.items);
}

// The loop that a branch only skips where its formula gives no trips anyway, or null.
static struct node *needlessly_guarded(const struct learner *learner, const struct node *branch,
                                       struct settings settings) {
  struct node *loop = branch->body ? branch->body->body : NULL;
  const struct fit *trips = loop && !loop->next ? node_fit(loop, ROLE_TRIPS) : NULL;
  if (!trips || !trips->is_exact || branch->body->next->body)
    return NULL;
  const struct pipeline_model *model = learner->recording->model;
  double values[MAX_VARIABLES];
  for (size_t i = 0; i < model->variable_count; i++)
    values[i] = NAN;
  for (size_t i = 0; i < settings.count; i++) {
    setting_values(learner, &settings.items[i], settings.loop_depth, values);
    if (branch->visits->choices[i] && formula_value(trips->formula, values) != 0)
      return NULL;
  }
  return loop;
}

static struct node *learn_branch(struct learner *learner, struct node *branch,
                                 struct settings settings, int nesting) {
  const uint32_t *choices = branch->visits->choices;
  size_t number = 0;
  for (struct node *arm = branch->body; arm; arm = arm->next, number++) {
    struct settings taken = new_settings(settings, arm->visits->spans.count);
    for (size_t i = 0, count = 0; i < settings.count; i++)
      if (choices[i] == number)
        taken.items[count++] = settings.items[i];
    learn_list(learner, &arm->body, taken, nesting);
    free(taken.items);
  }
  struct node *loop = needlessly_guarded(learner, branch, settings);
  if (loop) {
    loop->next = branch->next;
    return loop;
  }
  struct quantity *arms =
      quantity_open(learner, branch->body, ROLE_WHEN, settings.loop_depth, NULL, false);
  for (size_t i = 0; i < settings.count; i++)
    quantity_add(learner, arms, &settings.items[i], NULL, choices[i]);
  quantity_fit_branch(learner, arms);
  return branch;
}

// Each node that is beside the others starts afresh, since none comes before it.
static void learn_list(struct learner *learner, struct node **link, struct settings settings,
                       int nesting) {
  struct settings own = new_settings(settings, settings.count);
  for (bool is_first = true; *link; link = &(*link)->next, is_first = false) {
    if (is_first || (*link)->is_beside) {
      memcpy(own.items, settings.items, settings.count * sizeof *own.items);
      own.previous = settings.previous;
    }
    if ((*link)->kind == NODE_CALL)
      learn_call(learner, *link, &own, nesting);
    else if ((*link)->kind == NODE_LOOP)
      learn_loop(learner, *link, own, nesting);
    else
      *link = learn_branch(learner, *link, own, nesting);
  }
  free(own.items);
}

static void warn_of_few_values(struct pipeline_model *model) {
  bool any_varies = false;
  for (size_t i = 0; i < model->parameter_count; i++)
    any_varies |= model->variables[i].distinct > 1;
  for (size_t i = 0; i < model->parameter_count; i++) {
    const struct variable *parameter = &model->variables[i];
    bool matters = parameter->distinct > 1 ? nodes_use(model->root, i) : !any_varies;
    if (!parameter->text_count && parameter->distinct < ENOUGH_VALUES && matters)
      pipeline_warn(model,
                    "%s has too few distinct values (%zu) to predict any other; record runs "
                    "with %d or more",
                    parameter->name, parameter->distinct, ENOUGH_VALUES);
    if (parameter->text_count > MAX_CATEGORIES)
      pipeline_warn(model,
                    "%s has %zu different texts, so times are not split by it; the limit is %d",
                    parameter->name, parameter->text_count, MAX_CATEGORIES);
  }
}

void learn_pipeline(struct recording *recording) {
  struct pipeline_model *model = recording->model;
  struct learner learner = {.recording = recording};
  learner.labels = must_allocate(model->runs + model->events, sizeof *learner.labels);
  struct settings runs = new_settings((struct settings){0}, recording->run_count);
  struct spans spans = {store_allocate(runs.count, sizeof(struct span)), runs.count};
  for (uint32_t i = 0; i < runs.count; i++) {
    runs.items[i].run = i;
    spans.items[i] = (struct span){i, i + 1};
  }
  model->root = shape_call(&recording->symbols[0], spans);
  learn_call(&learner, model->root, &runs, 0);
  learn_calls(&learner);
  for (size_t i = 0; i < learner.time_count; i++) {
    progress_step("%s: fitting time %zu of %zu", model->name, i + 1, learner.time_count);
    quantity_fit_time(&learner, learner.times[i]);
  }
  pipeline_number_nodes(model);
  check_against_runs(recording);
  warn_of_few_values(model);
  free(runs.items);
  free(learner.labels);
  free(learner.times);
}
