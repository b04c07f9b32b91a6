// Sums a list of calls, one a line:   CALL [@ SITE] [NAME=VALUE...] [xCOUNT]
// The event lines of a text log are such lines too; their latencies are ignored.
#include "learn/prediction.h"

#include "learn/store.h"

#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LINE = 4096, MAX_WORDS = 32, MAX_LINES = 1000000 };

struct request {
  const char *place;
  char name[MAX_LINE], site[MAX_LINE], arguments[MAX_LINE];
  char *words[MAX_WORDS]; // NAME=VALUE
  size_t word_count;
  double count;
};

static void append(char *text, const char *word) {
  size_t length = strlen(text);
  snprintf(text + length, MAX_LINE - length, "%s%s", length ? " " : "", word);
}

static void parse_request(char *line, struct request *request) {
  char *field = request->name;
  char *rest = NULL;
  for (char *word = strtok_r(line, " \t\r\n|", &rest); word;
       word = strtok_r(NULL, " \t\r\n|", &rest)) {
    double count = 0;
    char *equals = strchr(word, '=');
    if (strncmp(word, "latency_us=", 11) == 0 || strncmp(word, "latency_ms=", 11) == 0)
      continue;
    if (*request->name && (*word == 'x' || *word == 'X') && number_parse(word + 1, &count)) {
      if (count < 0)
        fail("%s'%s' is a negative count", request->place, word);
      request->count = count;
    } else if (equals && *request->name) {
      if (request->word_count == MAX_WORDS || equals == word || !equals[1])
        fail("%s'%s' is not NAME=VALUE, or is one too many", request->place, word);
      request->words[request->word_count++] = word;
      append(request->arguments, word);
    } else if (request->word_count) {
      fail("%s'%s' is neither NAME=VALUE nor a count such as x10", request->place, word);
    } else if (strcmp(word, "@") == 0) {
      field = request->site;
    } else {
      append(field, word);
    }
  }
}

static bool has_word(const char *text, const char *word) {
  size_t length = strlen(word);
  for (const char *at = text; (at = strstr(at, word)); at++)
    if ((at == text || at[-1] == ' ') && (!at[length] || at[length] == ' '))
      return true;
  return false;
}

// The variable of the call's argument that the word gives, or SIZE_MAX.
static size_t argument_in(const struct pipeline_model *pipeline, const struct node *call,
                          const char *word) {
  const struct observations *seen = &node_fit(call, ROLE_LATENCY)->observations;
  for (size_t i = 0; i < seen->width; i++) {
    const struct variable *variable = &pipeline->variables[seen->variables[i]];
    size_t length = strlen(variable->name);
    if (variable->kind == VARIABLE_ARGUMENT && strncmp(word, variable->name, length) == 0 &&
        word[length] == '=')
      return seen->variables[i];
  }
  return SIZE_MAX;
}

// The best is the one that knows the most of the arguments, and then the one for all sites.
static const struct node *find_call(const struct pipeline_model *pipeline,
                                    const struct request *request) {
  const struct node *best = NULL;
  size_t best_score = 0;
  for (const struct node *call = pipeline->calls; call; call = call->next) {
    if (strcmp(call->name, request->name) != 0 ||
        (*request->site && strcmp(call->site, request->site) != 0))
      continue;
    size_t score = 1 + !*call->site + !*call->detail;
    for (size_t i = 0; i < request->word_count; i++)
      if (has_word(call->detail, request->words[i]) ||
          argument_in(pipeline, call, request->words[i]) != SIZE_MAX)
        score += 4;
    if (score > best_score) {
      best = call;
      best_score = score;
    }
  }
  if (!best)
    fail("%s%s made no call '%s%s%s'", request->place, pipeline->name, request->name,
         *request->site ? " @ " : "", request->site);
  return best;
}

static void set_arguments(struct forecast *forecast, const struct node *call,
                          const struct request *request) {
  const struct pipeline_model *pipeline = forecast->pipeline;
  for (size_t i = pipeline->parameter_count; i < pipeline->variable_count; i++)
    forecast->values[i] = NAN;
  for (size_t i = 0; i < request->word_count; i++) {
    const char *word = request->words[i];
    size_t variable = argument_in(pipeline, call, word);
    if (variable == SIZE_MAX && !has_word(call->detail, word))
      fail("%sunknown argument: no call of %s had '%s'", request->place, call->name, word);
    if (variable != SIZE_MAX && !number_parse(strchr(word, '=') + 1, &forecast->values[variable]))
      fail("%s'%s' does not give a number", request->place, word);
  }
  for (size_t i = pipeline->parameter_count; i < pipeline->variable_count; i++)
    if (isnan(forecast->values[i]) && formula_uses(node_fit(call, ROLE_LATENCY)->formula, i))
      fail("%smissing argument: %s depends on %s", request->place, call->name,
           pipeline->variables[i].name);
}

static void add_line(struct prediction *prediction, char *line, const char *place) {
  for (char *space = line; (space = strstr(space, "\u00a0"));) // as pasted from a web page
    memset(space, ' ', strlen("\u00a0"));
  char *event = strstr(line, "[::]");
  line = event ? event + 4 : line + strspn(line, " \t\r\n");
  if (!*line || *line == '#' || strstr(line, "[>>]") || strstr(line, "[<<]") ||
      strstr(line, "[--]"))
    return;
  struct request request = {.place = place, .count = 1};
  parse_request(line, &request);
  const struct node *call = find_call(prediction->forecast.pipeline, &request);
  prediction_require(prediction, call, place);
  set_arguments(&prediction->forecast, call, &request);
  double ns = forecast_call(&prediction->forecast, call, request.count);
  if (prediction->forecast.error)
    fail("%s%s", place, prediction->forecast.error);
  prediction->lines =
      must_extend(prediction->lines, prediction->line_count, sizeof *prediction->lines);
  prediction->lines[prediction->line_count++] =
      (struct workload_line){call, store_copy(request.arguments), request.count, ns};
}

// Reads a line that ends in LF, CRLF or CR, without its end. Returns false after the last.
static bool read_line(FILE *file, char *line, const char *place) {
  size_t length = 0;
  int byte = 0;
  while ((byte = getc(file)) != EOF && byte != '\n' && byte != '\r') {
    if (!byte)
      fail("%sthe file is in UTF-16, or is not text; save it as UTF-8", place);
    if (length == MAX_LINE - 2)
      fail("%sthe line is longer than the limit of %d bytes", place, MAX_LINE - 2);
    line[length++] = (char)byte;
  }
  line[length] = 0;
  if (byte == '\r' && (byte = getc(file)) != '\n' && byte != EOF)
    ungetc(byte, file);
  return length || byte != EOF;
}

void prediction_add_workload(struct prediction *prediction, const char *path) {
  bool is_piped = strcmp(path, "-") == 0;
  const char *name = is_piped ? "standard input" : path;
  FILE *file = is_piped ? stdin : fopen(path, "r");
  if (!file)
    fail("%s: %s", name, strerror(errno));
  char line[MAX_LINE];
  for (size_t number = 1;; number++) {
    char *place = must_format("%s:%zu: ", name, number);
    if (!read_line(file, line, place)) {
      free(place);
      break;
    }
    if (number > MAX_LINES)
      fail("%smore than the limit of %d lines; give counts, as in x1000", place, MAX_LINES);
    add_line(prediction, line + (strncmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0), place);
    free(place);
  }
  if (ferror(file))
    fail("%s: %s", name, strerror(errno));
  fclose(file);
  if (!prediction->line_count)
    fail("%s: the workload has no calls", name);
  prediction_review(prediction, prediction->forecast.pipeline->calls);
}
