// Reads a model file, and checks all that the code which uses a model relies on.
#include "learn/model.h"

#include "learn/store.h"
#include "support/fields.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 600, MAX_FORMULA_DEPTH = 200, MAX_MEBIBYTES = 256 };

struct reader {
  struct reading reading;
  struct pipeline_model *pipeline;
};

static const char *read_text(struct reader *reader, const json_t *object, const char *key,
                             const char *otherwise) {
  return store_adopt(field_text(&reader->reading, object, key, otherwise));
}

static int read_choice(struct reader *reader, const json_t *object, const char *key,
                       const char *const *names, int count) {
  const char *text = read_text(reader, object, key, NULL);
  for (int i = 0; i < count; i++)
    if (strcmp(text, names[i]) == 0)
      return i;
  reading_refuse(&reader->reading, "unknown %s \"%s\"", key, text);
  return 0;
}

static const json_t *read_list(struct reader *reader, const json_t *object, const char *key) {
  return field_of_type(&reader->reading, object, key, JSON_ARRAY, OPTIONAL);
}

static const char **read_texts(struct reader *reader, const json_t *object, const char *key,
                               size_t *count) {
  const json_t *list = read_list(reader, object, key);
  const char **texts = store_allocate(*count = json_array_size(list), sizeof *texts);
  for (size_t i = 0; i < *count; i++) {
    const char *text = json_string_value(json_array_get(list, i));
    if (!text)
      reading_refuse(&reader->reading, "\"%s\" holds something that is not a string", key);
    texts[i] = store_copy(text ? text : "");
  }
  return texts;
}

static size_t read_position(struct reader *reader, const json_t *value, size_t count,
                            const char *what) {
  if (json_is_integer(value) && (uint64_t)json_integer_value(value) < count)
    return json_integer_value(value);
  reading_refuse(&reader->reading, "a fit names a %s that does not exist", what);
  return 0;
}

static unsigned read_variable_number(struct reader *reader, const json_t *value) {
  return read_position(reader, value, reader->pipeline->variable_count, "variable");
}

static double read_number(struct reader *reader, const json_t *value) {
  if (!json_is_number(value))
    reading_refuse(&reader->reading, "a fit holds something that is not a number");
  return json_number_value(value);
}

static const struct formula *read_formula(struct reader *reader, const json_t *value, int depth) {
  if (json_is_number(value))
    return formula_number(json_number_value(value));
  const char *name = json_string_value(json_array_get(value, 0));
  struct formula formula = {.operation = OP_NANOSECONDS};
  while (name && formula.operation < OPERATIONS &&
         strcmp(name, operation_name(formula.operation)) != 0)
    formula.operation++;
  if (!name || formula.operation == OPERATIONS || depth > MAX_FORMULA_DEPTH) {
    reading_refuse(&reader->reading, "a formula is missing, too deep, or has an unknown operation");
    return formula_number(0);
  }
  if (formula.operation == OP_VARIABLE || formula.operation == OP_TEXT)
    formula.variable = read_variable_number(reader, json_array_get(value, 1));
  if (formula.operation == OP_NANOSECONDS)
    formula.number = read_number(reader, json_array_get(value, 1));
  if (formula.operation == OP_TEXT)
    formula.number =
        (double)read_position(reader, json_array_get(value, 2),
                              reader->pipeline->variables[formula.variable].text_count, "text");
  for (int i = 0; i < operation_arity(formula.operation); i++)
    formula.operands[i] = read_formula(reader, json_array_get(value, i + 1), depth + 1);
  return formula_keep(formula);
}

static struct observations read_observations(struct reader *reader, const json_t *fit) {
  const json_t *object =
      field_of_type(&reader->reading, fit, "observations", JSON_OBJECT, OPTIONAL);
  const json_t *variables = read_list(reader, object, "variables");
  const json_t *rows = read_list(reader, object, "rows");
  struct observations seen = {.width = json_array_size(variables), .count = json_array_size(rows)};
  for (size_t i = 0; i < seen.count; i++)
    if (json_array_size(json_array_get(rows, i)) != seen.width + 1 || seen.width > MAX_VARIABLES) {
      reading_refuse(&reader->reading, "a row of observations has the wrong length");
      return (struct observations){0};
    }
  seen.width = seen.count ? seen.width : 0;
  seen.variables = store_allocate(seen.width, sizeof *seen.variables);
  for (size_t i = 0; i < seen.width; i++)
    seen.variables[i] = read_variable_number(reader, json_array_get(variables, i));
  double *cell = seen.rows = store_allocate(seen.count * (seen.width + 1), sizeof *seen.rows);
  for (size_t i = 0; i < seen.count; i++)
    for (size_t j = 0; j <= seen.width; j++)
      *cell++ = read_number(reader, json_array_get(json_array_get(rows, i), j));
  return seen;
}

static double read_error(struct reader *reader, const json_t *object, const char *key) {
  double error = field_number(&reader->reading, object, key, 0);
  if (error < 0 || error > 100)
    reading_refuse(&reader->reading, "\"%s\" is not from 0 to 100", key);
  return error;
}

static struct fit *read_fit(struct reader *reader, const json_t *object) {
  struct fit *fit = store_allocate(1, sizeof *fit);
  fit->role = read_choice(reader, object, "role", role_names, ROLES);
  if (fit->role == ROLE_ARGUMENT) {
    fit->argument = read_variable_number(reader, json_object_get(object, "argument"));
    if (reader->pipeline->variables[fit->argument].kind != VARIABLE_ARGUMENT)
      reading_refuse(&reader->reading, "\"argument\" names a variable of another kind");
  }
  fit->formula = read_formula(reader, json_object_get(object, "formula"), 0);
  fit->is_exact = field_flag(&reader->reading, object, "exact");
  fit->is_whole = field_flag(&reader->reading, object, "whole");
  const json_t *when = json_object_get(object, "guess_when");
  if (when)
    fit->guess =
        (struct guess){read_formula(reader, when, 0), read_text(reader, object, "guess_why", NULL)};
  fit->error = read_error(reader, object, "error");
  fit->constant_error = read_error(reader, object, "constant_error");
  fit->observations = read_observations(reader, object);
  return fit;
}

static void check_node(struct reader *reader, const struct node *node) {
  if (reader->reading.error)
    return;
  if (node->kind == NODE_LOOP && !node_fit(node, ROLE_TRIPS))
    reading_refuse(&reader->reading, "the loop at %s has no exit: it has no formula for its trips",
                   node_label(node));
  if (node->kind == NODE_ARM && !node_fit(node, ROLE_WHEN))
    reading_refuse(&reader->reading, "the branch to %s has no guard", node_label(node));
  for (const struct node *part = node->body; part; part = part->next)
    if ((part->kind == NODE_ARM) != (node->kind == NODE_BRANCH))
      reading_refuse(&reader->reading, "a branch holds arms, and nothing else does");
}

static struct node *read_nodes(struct reader *reader, const json_t *list, int depth);

static struct node *read_node(struct reader *reader, const json_t *object, int depth) {
  struct node *node = store_allocate(1, sizeof *node);
  node->kind = read_choice(reader, object, "kind", node_kind_names, NODE_KINDS);
  node->name = read_text(reader, object, "name", node->kind == NODE_CALL ? NULL : "");
  node->site = read_text(reader, object, "site", "");
  node->detail = read_text(reader, object, "detail", "");
  node->event = read_text(reader, object, "event", "call");
  node->is_beside = field_flag(&reader->reading, object, "beside");
  node->is_unordered = field_flag(&reader->reading, object, "unordered");
  const json_t *fits = read_list(reader, object, "fits");
  struct fit **link = &node->fits;
  for (size_t i = 0; i < json_array_size(fits) && !reader->reading.error; i++) {
    *link = read_fit(reader, json_array_get(fits, i));
    link = &(*link)->next;
  }
  if (depth > MAX_DEPTH)
    reading_refuse(&reader->reading, "the nodes nest deeper than the limit of %d", MAX_DEPTH);
  node->body = read_nodes(reader, read_list(reader, object, "body"), depth + 1);
  check_node(reader, node);
  return node;
}

static struct node *read_nodes(struct reader *reader, const json_t *list, int depth) {
  struct node *first = NULL;
  struct node **link = &first;
  for (size_t i = 0; i < json_array_size(list) && !reader->reading.error; i++) {
    *link = read_node(reader, json_array_get(list, i), depth);
    link = &(*link)->next;
  }
  return first;
}

static enum variable_kind kind_due(size_t after_parameters) {
  return (after_parameters < 2 * MAX_LOOP_DEPTH ? VARIABLE_TRIP : VARIABLE_ARGUMENT) +
         (after_parameters % 2);
}

static void read_variables(struct reader *reader, const json_t *list) {
  struct reading *reading = &reader->reading;
  struct pipeline_model *pipeline = reader->pipeline;
  size_t count = json_array_size(list) <= MAX_VARIABLES ? json_array_size(list) : 0;
  pipeline->variables = store_allocate(pipeline->variable_count = count, sizeof(struct variable));
  for (size_t i = 0; i < count; i++) {
    const json_t *object = reading_enter(reading, "variables", list, i);
    struct variable *variable = &pipeline->variables[i];
    variable->name = read_text(reader, object, "name", NULL);
    variable->kind = read_choice(reader, object, "kind", variable_kind_names, VARIABLE_KINDS);
    variable->texts = read_texts(reader, object, "texts", &variable->text_count);
    variable->least = field_number(reading, object, "least", 0);
    variable->most = field_number(reading, object, "most", 0);
    variable->distinct = field_count(reading, object, "distinct", OPTIONAL);
    if (variable->kind == VARIABLE_PARAMETER && i == pipeline->parameter_count &&
        i < MAX_PARAMETERS)
      pipeline->parameter_count++;
    else if (variable->kind != kind_due(i - pipeline->parameter_count))
      reading_refuse(reading, "a variable of this kind cannot stand here");
  }
  reading->list = NULL;
  size_t others = count - pipeline->parameter_count;
  if (others < 2 * MAX_LOOP_DEPTH || others % 2)
    reading_refuse(reading, "\"variables\" is missing, incomplete or longer than %d",
                   MAX_VARIABLES);
}

static void read_pipeline(struct reader *reader, const json_t *object) {
  struct reading *reading = &reader->reading;
  struct pipeline_model *pipeline = reader->pipeline;
  pipeline->name = read_text(reader, object, "name", NULL);
  pipeline->runs = field_count(reading, object, "runs", REQUIRED);
  pipeline->events = field_count(reading, object, "events", OPTIONAL);
  pipeline->stray = read_error(reader, object, "stray");
  pipeline->scatter = read_error(reader, object, "scatter");
  pipeline->warnings = read_texts(reader, object, "warnings", &pipeline->warning_count);
  read_variables(reader, read_list(reader, object, "variables"));
  const json_t *run = field_of_type(reading, object, "run", JSON_OBJECT, REQUIRED);
  if (reading->error)
    return;
  pipeline->root = read_node(reader, run, 0);
  pipeline->calls = read_nodes(reader, read_list(reader, object, "calls"), 0);
  bool is_sound = pipeline->root->kind == NODE_CALL && node_fit(pipeline->root, ROLE_LATENCY);
  for (const struct node *call = pipeline->calls; call; call = call->next)
    is_sound &= call->kind == NODE_CALL && node_fit(call, ROLE_LATENCY);
  if (!is_sound)
    reading_refuse(reading, "\"run\" and each of \"calls\" must be a call with a latency");
  pipeline_number_nodes(pipeline);
}

char *model_parse(const json_t *document, struct model *model) {
  struct reader reader = {.reading.pipeline = -1};
  const char *format = json_string_value(json_object_get(document, "format"));
  if (!format || strcmp(format, "prof-model") != 0)
    return must_format("%s a model; prof learn makes one from a log",
                       format && strcmp(format, "prof") == 0 ? "this is a profile, not" : "not");
  uint64_t version = field_count(&reader.reading, document, "version", REQUIRED);
  if (version != MODEL_VERSION)
    reading_refuse(&reader.reading, "the model has version %ju, and this prof reads version %d",
                   (uintmax_t)version, MODEL_VERSION);
  const json_t *list = field_of_type(&reader.reading, document, "pipelines", JSON_ARRAY, REQUIRED);
  model->pipeline_count = json_array_size(list);
  model->pipelines = store_allocate(model->pipeline_count, sizeof *model->pipelines);
  for (size_t i = 0; i < model->pipeline_count && !reader.reading.error; i++) {
    reader.reading.pipeline = (long)i;
    reader.pipeline = &model->pipelines[i];
    read_pipeline(&reader, json_array_get(list, i));
  }
  return reader.reading.error;
}

struct source {
  FILE *file;
  size_t length;
  int error;
  bool is_utf16;
};

// Skips a byte order mark, which some editors add.
static size_t read_more(void *buffer, size_t room, void *context) {
  struct source *source = context;
  size_t length = fread(buffer, 1, room, source->file);
  if (!source->length && length >= 3 && memcmp(buffer, "\xef\xbb\xbf", 3) == 0)
    memset(buffer, ' ', 3);
  if (!source->length && memchr(buffer, 0, length < 4 ? length : 4))
    source->is_utf16 = true;
  source->length += length;
  if (ferror(source->file))
    source->error = errno;
  return source->length >> 20 >= MAX_MEBIBYTES ? 0 : length;
}

struct model model_load(const char *path) {
  bool is_piped = strcmp(path, "-") == 0;
  const char *name = is_piped ? "standard input" : path;
  struct source source = {.file = is_piped ? stdin : fopen(path, "r")};
  if (!source.file)
    fail("%s: %s", name, strerror(errno));
  json_error_t problem;
  json_t *document = json_load_callback(read_more, &source, 0, &problem);
  fclose(source.file);
  if (source.error)
    fail("%s: %s", name, strerror(source.error));
  if (source.length >> 20 >= MAX_MEBIBYTES)
    fail("%s: larger than the limit of %d MiB", name, MAX_MEBIBYTES);
  if (source.is_utf16)
    fail("%s: the file is in UTF-16, or is not text; save it as UTF-8", name);
  if (!document)
    fail("%s:%d: not a model, which prof learn makes from a log: %s", name, problem.line,
         problem.text);
  struct model model;
  const char *error = model_parse(document, &model);
  if (error)
    fail("%s: %s", name, error);
  json_decref(document);
  return model;
}
