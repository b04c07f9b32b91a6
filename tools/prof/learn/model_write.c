// The model file. docs/formats/model-file.md describes its fields.
#include "learn/model.h"

#include "model/text.h"
#include "support/document.h"
#include "support/failure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *model_text(const char *text) {
  char *valid = must_copy(text);
  uint32_t code = 0;
  for (char *at = valid; *at;) {
    size_t length = text_decode(at, &code);
    if (!length)
      *at = '?';
    at += length ? length : 1;
  }
  json_t *string = json_string(valid);
  free(valid);
  return string;
}

json_t *model_number(double number) {
  bool is_whole = number == floor(number) && fabs(number) < 0x1p62;
  return is_whole ? json_integer((json_int_t)number) : document_number(number);
}

static json_t *describe_formula(const struct formula *formula) {
  if (formula->operation == OP_NUMBER)
    return model_number(formula->number);
  json_t *list = must(json_pack("[s]", operation_name(formula->operation)));
  if (formula->operation == OP_VARIABLE || formula->operation == OP_TEXT)
    document_append(list, json_integer(formula->variable));
  if (formula->operation == OP_NANOSECONDS || formula->operation == OP_TEXT)
    document_append(list, model_number(formula->number));
  for (int i = 0; i < operation_arity(formula->operation); i++)
    document_append(list, describe_formula(formula->operands[i]));
  return list;
}

static json_t *describe_observations(const struct observations *seen, bool is_time) {
  json_t *variables = json_array();
  json_t *rows = json_array();
  for (size_t i = 0; i < seen->width; i++)
    document_append(variables, json_integer(seen->variables[i]));
  const double *cell = seen->rows;
  for (size_t i = 0; i < seen->count; i++) {
    json_t *row = json_array();
    for (size_t j = 0; j <= seen->width; j++, cell++)
      document_append(row, model_number(is_time && j == seen->width ? round(*cell) : *cell));
    document_append(rows, row);
  }
  return json_pack("{so so}", "variables", variables, "rows", rows);
}

static json_t *describe_fit(const struct pipeline_model *pipeline, const struct fit *fit) {
  json_t *object = must(json_pack("{ss}", "role", role_names[fit->role]));
  if (fit->role == ROLE_ARGUMENT)
    document_set(object, "argument", json_integer(fit->argument));
  document_set(object, "text", model_text(formula_text(fit->formula, pipeline->variables)));
  document_set(object, "formula", describe_formula(fit->formula));
  document_set(object, "exact", json_boolean(fit->is_exact));
  document_set(object, "whole", json_boolean(fit->is_whole));
  if (fit->guess.when) {
    document_set(object, "guess_when", describe_formula(fit->guess.when));
    document_set(object, "guess_why", model_text(fit->guess.why));
  }
  document_set(object, "error", model_number(round(fit->error * 1e5) / 1e5));
  document_set(object, "constant_error", model_number(round(fit->constant_error * 1e5) / 1e5));
  document_set(object, "observations",
               describe_observations(&fit->observations, role_is_time(fit->role)));
  return object;
}

json_t *node_describe_head(const struct node *node) {
  json_t *object = must(json_pack("{ss}", "kind", node_kind_names[node->kind]));
  if (node->kind == NODE_CALL) {
    document_set(object, "name", model_text(node->name));
    document_set(object, "site", model_text(node->site));
    document_set(object, "event", model_text(node->event));
  }
  if (node->kind == NODE_CALL && *node->detail)
    document_set(object, "detail", model_text(node->detail));
  if (node->is_beside)
    document_set(object, "beside", json_true());
  if (node->is_unordered)
    document_set(object, "unordered", json_true());
  return object;
}

static json_t *describe_nodes(const struct pipeline_model *pipeline, const struct node *first);

static json_t *describe_node(const struct pipeline_model *pipeline, const struct node *node) {
  json_t *object = node_describe_head(node);
  json_t *fits = json_array();
  for (const struct fit *fit = node->fits; fit; fit = fit->next)
    document_append(fits, describe_fit(pipeline, fit));
  document_set(object, "fits", fits);
  document_set(object, "body", describe_nodes(pipeline, node->body));
  return object;
}

static json_t *describe_nodes(const struct pipeline_model *pipeline, const struct node *first) {
  json_t *list = json_array();
  for (const struct node *node = first; node; node = node->next)
    document_append(list, describe_node(pipeline, node));
  return list;
}

json_t *model_texts(const char *const *texts, size_t count) {
  json_t *list = json_array();
  for (size_t i = 0; i < count; i++)
    document_append(list, model_text(texts[i]));
  return list;
}

static json_t *describe_variable(const struct pipeline_model *pipeline, size_t number) {
  const struct variable *variable = &pipeline->variables[number];
  json_t *object = must(json_pack("{so ss}", "name", model_text(variable->name), "kind",
                                  variable_kind_names[variable->kind]));
  if (variable->kind != VARIABLE_PARAMETER)
    return object;
  document_set(object, "matters", json_boolean(nodes_use(pipeline->root, number)));
  document_set(object, "distinct", model_number((double)variable->distinct));
  document_set(object, "least", model_number(variable->least));
  document_set(object, "most", model_number(variable->most));
  if (variable->text_count)
    document_set(object, "texts", model_texts(variable->texts, variable->text_count));
  return object;
}

static json_t *describe_pipeline(const struct pipeline_model *pipeline) {
  json_t *variables = json_array();
  for (size_t i = 0; i < pipeline->variable_count; i++)
    document_append(variables, describe_variable(pipeline, i));
  return json_pack("{so sI sI so so so so so so}", "name", model_text(pipeline->name), "runs",
                   (json_int_t)pipeline->runs, "events", (json_int_t)pipeline->events, "stray",
                   model_number(pipeline->stray), "scatter", model_number(pipeline->scatter),
                   "warnings", model_texts(pipeline->warnings, pipeline->warning_count),
                   "variables", variables, "run", describe_node(pipeline, pipeline->root), "calls",
                   describe_nodes(pipeline, pipeline->calls));
}

json_t *model_describe(const struct model *model) {
  json_t *pipelines = json_array();
  for (size_t i = 0; i < model->pipeline_count; i++)
    document_append(pipelines, describe_pipeline(&model->pipelines[i]));
  return must(json_pack("{ss si so}", "format", "prof-model", "version", MODEL_VERSION, "pipelines",
                        pipelines));
}
