// A model as a program that people can read, with each formula's errors in the margin.
#include "learn/model.h"

#include "learn/store.h"
#include "model/text.h"
#include "model/units.h"
#include "support/failure.h"

#include <string.h>

enum { MARGIN = 20, LISTED_TEXTS = 8 };

struct listing {
  FILE *stream;
  const struct pipeline_model *pipeline;
};

static void put_line(const struct listing *listing, const struct fit *fit, int depth, char *text) {
  if (!fit)
    fprintf(listing->stream, "%*s", MARGIN, "");
  else if (fit->is_exact)
    fprintf(listing->stream, "%8s %8.1f%%  ", "exact", 100 * fit->constant_error);
  else if (fit->observations.count < 2 && fit->error == 0) // there was nothing to hold out
    fprintf(listing->stream, "%8s %9s  ", "-", "-");
  else
    fprintf(listing->stream, "%7.1f%% %8.1f%%  ", 100 * fit->error, 100 * fit->constant_error);
  fprintf(listing->stream, "%*s", 2 * depth, "");
  text_put(listing->stream, store_adopt(text), SIZE_MAX);
  fputc('\n', listing->stream);
}

// A time that splits gets a line for each case.
static void put_fit(const struct listing *listing, const struct fit *fit, int depth,
                    const char *name) {
  if (!fit || (fit->role == ROLE_AFTER && fit->formula->operation == OP_NANOSECONDS &&
               fit->formula->number == 0))
    return;
  const struct variable *variables = listing->pipeline->variables;
  const struct formula *rest = fit->formula;
  const char *lead = store_adopt(must_format("%s =", name));
  for (; role_is_time(fit->role) && rest->operation == OP_IF; rest = rest->operands[2]) {
    put_line(listing, rest == fit->formula ? fit : NULL, depth,
             must_format("%s %s ? %s", lead, formula_text(rest->operands[0], variables),
                         formula_text(rest->operands[1], variables)));
    lead = store_adopt(must_format("%*s", (int)text_width(lead), ":"));
  }
  put_line(listing, rest == fit->formula ? fit : NULL, depth,
           must_format("%s %s", lead, formula_text(rest, variables)));
}

static void put_nodes(const struct listing *listing, const struct node *first, int depth);

static void put_call(const struct listing *listing, const struct node *call, int depth) {
  put_line(listing, NULL, depth,
           must_format("%s%s", call->is_beside ? "meanwhile " : "", node_label(call)));
  for (const struct fit *fit = call->fits; fit; fit = fit->next)
    if (fit->role == ROLE_ARGUMENT)
      put_fit(listing, fit, depth + 1, listing->pipeline->variables[fit->argument].name);
  put_fit(listing, node_fit(call, ROLE_LATENCY), depth + 1, "latency");
}

const char *node_condition(const struct pipeline_model *pipeline, const struct node *node) {
  const struct fit *fit = node_fit(node, node->kind == NODE_LOOP ? ROLE_TRIPS : ROLE_WHEN);
  const char *formula = formula_text(fit->formula, pipeline->variables);
  if (node->kind == NODE_LOOP)
    return store_adopt(must_format("%s%srepeat %s%s times", node->is_beside ? "meanwhile, " : "",
                                   node->is_unordered && !node->is_beside ? "in any order, " : "",
                                   fit->is_exact ? "" : "about ", formula));
  return store_adopt(must_format(fit->is_exact ? "if %s" : "with chance %s", formula));
}

static void put_node(const struct listing *listing, const struct node *node, int depth) {
  put_fit(listing, node_fit(node, ROLE_BEFORE), depth, "(gap)");
  if (node->kind == NODE_CALL)
    put_call(listing, node, depth);
  else if (node->kind == NODE_LOOP || (node->kind == NODE_ARM && node->body))
    put_line(listing, node_fit(node, node->kind == NODE_LOOP ? ROLE_TRIPS : ROLE_WHEN), depth,
             must_format("%s:", node_condition(listing->pipeline, node)));
  put_nodes(listing, node->body, depth + (node->kind != NODE_BRANCH));
  put_fit(listing, node_fit(node, ROLE_BETWEEN), depth + 1, "(gap between trips)");
  put_fit(listing, node_fit(node, ROLE_AFTER), depth + 1, "(gap)");
}

static void put_nodes(const struct listing *listing, const struct node *first, int depth) {
  for (const struct node *node = first; node; node = node->next)
    put_node(listing, node, depth);
}

const char *parameter_values_text(const struct variable *parameter) {
  const char *text = variable_value_text(parameter, parameter->least);
  for (size_t i = 1; i < parameter->text_count && i <= LISTED_TEXTS; i++)
    text = store_adopt(must_format("%s, %s", text, i < LISTED_TEXTS ? parameter->texts[i] : "..."));
  if (parameter->text_count || parameter->distinct < 2)
    return text;
  return store_adopt(
      must_format("%s %s %.15g", text, parameter->distinct > 2 ? "to" : "and", parameter->most));
}

static void put_parameter(const struct listing *listing, size_t number) {
  const struct variable *parameter = &listing->pipeline->variables[number];
  const char *effect = nodes_use(listing->pipeline->root, number) ? "matters" : "does not matter";
  char *line = must_format("  %s: %s (%s), %s", parameter->name, parameter_values_text(parameter),
                           figure_things(parameter->distinct, "value", "values").text,
                           parameter->distinct < 2 ? "never varied" : effect);
  text_put(listing->stream, store_adopt(line), SIZE_MAX);
  fputc('\n', listing->stream);
}

static void put_pipeline(const struct listing *listing) {
  const struct pipeline_model *pipeline = listing->pipeline;
  text_put(listing->stream, pipeline->name, SIZE_MAX);
  fprintf(listing->stream, ": %s, %s\n", figure_things(pipeline->runs, "run", "runs").text,
          figure_things(pipeline->events, "event", "events").text);
  for (size_t i = 0; i < pipeline->parameter_count; i++)
    put_parameter(listing, i);
  if (!pipeline->parameter_count)
    fputs("  no parameters; prof_param() gives a run some\n", listing->stream);
  fputs("\nheld-out  constant  formula\n", listing->stream);
  put_fit(listing, node_fit(pipeline->root, ROLE_LATENCY), 0, "whole run");
  put_nodes(listing, pipeline->root->body, 0);
  put_fit(listing, node_fit(pipeline->root, ROLE_AFTER), 0, "(gap)");
  if (pipeline->stray > 0)
    put_line(listing, NULL, 0, must_format("(stray delays) = %.1f%% more", 100 * pipeline->stray));
}

void model_put_listing(const struct model *model, FILE *stream) {
  for (size_t i = 0; i < model->pipeline_count; i++) {
    fputs(i ? "\n" : "", stream);
    put_pipeline(&(struct listing){stream, &model->pipelines[i]});
  }
}
