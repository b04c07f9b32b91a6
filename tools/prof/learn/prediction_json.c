#include "learn/prediction.h"

#include "support/document.h"

#include <math.h>

static json_t *describe_values(const struct fit *fit, const struct outcome *outcome) {
  json_t *object =
      must(json_pack("{sb so so so}", "exact", fit->is_exact, "sum", model_number(outcome->sum),
                     "least", model_number(outcome->least), "most", model_number(outcome->most)));
  if (outcome->distinct > LISTED_VALUES)
    return object;
  json_t *values = json_array();
  for (size_t i = 0; i < outcome->distinct; i++)
    document_append(values, json_pack("{so so}", "value", model_number(outcome->values[i]), "count",
                                      model_number(outcome->counts[i])));
  document_set(object, "values", values);
  return object;
}

static void set_named(json_t *object, const char *name, json_t *value) {
  json_t *key = must(model_text(name));
  document_set(object, json_string_value(key), value);
  json_decref(key);
}

static json_t *describe_head(const struct node *node, double count, double ns) {
  json_t *object = node_describe_head(node);
  document_set(object, "count", model_number(count));
  document_set(object, "total_ns", model_number(round(ns)));
  return object;
}

static json_t *describe_node(const struct forecast *forecast, const struct node *node) {
  const struct node_outcome *outcome = &forecast->nodes[node->number];
  json_t *object = describe_head(node, outcome->count, outcome->ns);
  json_t *arguments = node->kind == NODE_CALL ? json_object() : NULL;
  for (const struct fit *fit = node->fits; fit; fit = fit->next) {
    if (fit->role == ROLE_TRIPS)
      document_set(object, "trips", describe_values(fit, &forecast->fits[fit->number]));
    if (fit->role == ROLE_ARGUMENT && arguments)
      set_named(arguments, forecast->pipeline->variables[fit->argument].name,
                describe_values(fit, &forecast->fits[fit->number]));
  }
  if (arguments)
    document_set(object, "arguments", arguments);
  return object;
}

// Adds the nodes to `sequence` as a tree, and their calls to `calls` as a list.
static void describe_nodes(const struct forecast *forecast, const struct node *first,
                           json_t *sequence, json_t *calls) {
  for (const struct node *node = first; node; node = node->next) {
    if (!node_is_expected(forecast, node))
      continue;
    if (node->kind == NODE_BRANCH || (node->kind == NODE_ARM && arm_is_certain(forecast, node))) {
      describe_nodes(forecast, node->body, sequence, calls);
      continue;
    }
    if (node->kind == NODE_CALL)
      document_append(calls, describe_node(forecast, node));
    json_t *object = describe_node(forecast, node);
    json_t *body = json_array();
    describe_nodes(forecast, node->body, body, calls);
    document_set(object, "body", body);
    document_append(sequence, object);
  }
}

static json_t *describe_parameters(const struct forecast *forecast) {
  json_t *object = json_object();
  for (size_t i = 0; i < forecast->pipeline->parameter_count; i++) {
    const struct variable *parameter = &forecast->pipeline->variables[i];
    double value = forecast->values[i];
    if (!isnan(value))
      set_named(object, parameter->name,
                parameter->text_count ? model_text(variable_value_text(parameter, value))
                                      : model_number(value));
  }
  return object;
}

json_t *prediction_describe(const struct prediction *prediction) {
  const struct forecast *forecast = &prediction->forecast;
  double low_ns = 0;
  double high_ns = 0;
  forecast_interval(forecast, &low_ns, &high_ns);
  json_t *sequence = json_array();
  json_t *calls = json_array();
  describe_nodes(forecast, forecast->pipeline->root->body, sequence, calls);
  for (size_t i = 0; i < prediction->line_count; i++) {
    const struct workload_line *line = &prediction->lines[i];
    json_t *call = describe_head(line->call, line->count, line->ns);
    document_set(call, "given", model_text(line->arguments));
    document_append(calls, call);
  }
  return must(json_pack(
      "{ss si so so so so so sb so so so}", "format", "prof-prediction", "version", 1, "pipeline",
      model_text(forecast->pipeline->name), "parameters", describe_parameters(forecast), "total_ns",
      model_number(round(forecast->total_ns)), "low_ns", model_number(floor(low_ns)), "high_ns",
      model_number(ceil(high_ns)), "extrapolates", prediction->extrapolates, "warnings",
      model_texts(prediction->warnings, prediction->warning_count), "sequence", sequence, "calls",
      calls));
}
