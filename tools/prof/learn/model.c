#include "learn/model.h"

#include "learn/store.h"
#include "support/failure.h"

#include <fnmatch.h>

const char *const role_names[ROLES] = {"before",   "when",    "trips", "between",
                                       "argument", "latency", "after"};
const char *const node_kind_names[NODE_KINDS] = {"call", "loop", "branch", "arm"};
const char *const variable_kind_names[VARIABLE_KINDS] = {"parameter", "trip", "trips_left",
                                                         "argument", "previous"};

bool role_is_time(enum role role) {
  return role != ROLE_WHEN && role != ROLE_TRIPS && role != ROLE_ARGUMENT;
}

const struct fit *node_fit(const struct node *node, enum role role) {
  const struct fit *fit = node->fits;
  while (fit && fit->role != role)
    fit = fit->next;
  return fit;
}

static const struct node *first_call(const struct node *node) {
  if (node->kind == NODE_CALL)
    return node;
  for (const struct node *part = node->body; part; part = part->next) {
    const struct node *call = first_call(part);
    if (call)
      return call;
  }
  return NULL;
}

const char *node_label(const struct node *node) {
  const struct node *call = first_call(node);
  if (!call)
    return "nothing";
  return store_adopt(must_format("%s%s%s%s%s", call->name, *call->site ? " @ " : "", call->site,
                                 *call->detail ? " " : "", call->detail));
}

const char *fit_label(const struct pipeline_model *pipeline, const struct node *node,
                      const struct fit *fit) {
  static const char *const phrases[ROLES] = {[ROLE_BEFORE] = "time before",
                                             [ROLE_WHEN] = "branch to",
                                             [ROLE_TRIPS] = "trips of the loop at",
                                             [ROLE_BETWEEN] = "time between trips of the loop at",
                                             [ROLE_ARGUMENT] = " of",
                                             [ROLE_LATENCY] = "latency of",
                                             [ROLE_AFTER] = "time after the last event in"};
  const char *argument = fit->role == ROLE_ARGUMENT ? pipeline->variables[fit->argument].name : "";
  return store_adopt(must_format("the %s%s %s", argument, phrases[fit->role], node_label(node)));
}

bool nodes_use(const struct node *first, size_t variable) {
  for (const struct node *node = first; node; node = node->next) {
    for (const struct fit *fit = node->fits; fit; fit = fit->next)
      if (formula_uses(fit->formula, variable))
        return true;
    if (nodes_use(node->body, variable))
      return true;
  }
  return false;
}

size_t pipeline_trip_variable(const struct pipeline_model *pipeline, size_t depth) {
  return pipeline->parameter_count + (2 * depth);
}

static void number_nodes(struct node *first, struct pipeline_model *pipeline) {
  for (struct node *node = first; node; node = node->next) {
    node->number = pipeline->node_count++;
    for (struct fit *fit = node->fits; fit; fit = fit->next)
      fit->number = pipeline->fit_count++;
    number_nodes(node->body, pipeline);
  }
}

void pipeline_number_nodes(struct pipeline_model *pipeline) {
  number_nodes(pipeline->root, pipeline);
  number_nodes(pipeline->calls, pipeline);
}

void model_select(struct model *model, const char *glob) {
  if (!glob)
    return;
  size_t count = 0;
  for (size_t i = 0; i < model->pipeline_count; i++)
    if (fnmatch(glob, model->pipelines[i].name, 0) == 0)
      model->pipelines[count++] = model->pipelines[i];
  if (!(model->pipeline_count = count))
    fail("no pipeline in the model matches '%s'", glob);
}
