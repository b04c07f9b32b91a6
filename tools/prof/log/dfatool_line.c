#include "log/dfatool_line.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\v\f"

enum { MARKER_BYTES = 4 };

static const char *const markers[] = {
    [LINE_START] = "[>>]", [LINE_EVENT] = "[::]", [LINE_ITERATION] = "[--]", [LINE_END] = "[<<]"};

static const struct {
  const char *name;
  double ns;
} units[] = {{"latency_ns", 1}, {"latency_us", 1e3}, {"latency_ms", 1e6}, {"latency_s", 1e9}};

PRINTF_LIKE(2) static bool fault(struct dfatool_line *line, const char *format, ...) {
  va_list values;
  va_start(values, format);
  vsnprintf(line->fault, sizeof line->fault, format, values);
  va_end(values);
  return false;
}

static char *trim(char *text) {
  text += strspn(text, SPACES);
  for (size_t length = strlen(text); length && isspace((unsigned char)text[length - 1]);)
    text[--length] = 0;
  return text;
}

// Decimal only: "nan", "inf" and "0x10" are words.
static bool parse_number(const char *text, double *number) {
  char *end = NULL;
  *number = strtod(text, &end);
  return end != text && !*end && !text[strspn(text, "0123456789+-.eE")];
}

// Takes the next NAME=VALUE from a field, as text. False at the field's end, and on a fault.
static bool next_pair(struct dfatool_line *line, char **field, struct log_value *pair) {
  char *name = *field + strspn(*field, SPACES);
  *pair = (struct log_value){.name = name, .text = ""};
  if (!*name)
    return false;
  char *name_end = name + strcspn(name, SPACES "=");
  char *sign = name_end + strspn(name_end, SPACES);
  if (*sign != '=' || name == name_end)
    return fault(line, "expected NAME=VALUE, found '%.*s'", (int)strcspn(name, SPACES), name);
  char *value = sign + 1 + strspn(sign + 1, SPACES);
  char *value_end = value + strcspn(value, SPACES);
  *field = value_end + (*value_end != 0);
  *name_end = *value_end = 0;
  if (!*value || (value != sign + 1 && strchr(value, '=')))
    return fault(line, "%.80s has no value", name);
  if (strchr(value, '='))
    return fault(line, "the value of %.80s holds '='", name);
  pair->text = value;
  return true;
}

static bool parse_values(struct dfatool_line *line, char *field) {
  for (struct log_value pair; next_pair(line, &field, &pair);) {
    for (size_t i = 0; i < line->value_count; i++)
      if (strcmp(line->values[i].name, pair.name) == 0)
        return fault(line, "%.80s is given twice", pair.name);
    if (line->value_count == LOG_MOST_VALUES)
      return fault(line, "more values than the limit of %d", LOG_MOST_VALUES);
    double number = 0;
    if (parse_number(pair.text, &number))
      pair = (struct log_value){.name = pair.name, .number = number};
    if (!isfinite(pair.number))
      return fault(line, "the value of %.80s is too large", pair.name);
    line->values[line->value_count++] = pair;
  }
  return !line->fault[0];
}

// The field may hold other measurements, such as a throughput.
static bool parse_latency(struct dfatool_line *line, char *field) {
  bool is_found = false;
  for (struct log_value pair; next_pair(line, &field, &pair);) {
    for (size_t i = 0; i < sizeof units / sizeof *units && !is_found; i++) {
      if (strcasecmp(pair.name, units[i].name) != 0)
        continue;
      if (!parse_number(pair.text, &pair.number))
        return fault(line, "%s is '%.80s', which is not a number", pair.name, pair.text);
      if (pair.number < 0 || pair.number * units[i].ns > 1e18)
        return fault(line, "%s is %.80s, which is out of range", pair.name, pair.text);
      line->latency_ns = (uint64_t)llround(pair.number * units[i].ns);
      is_found = true;
    }
  }
  return !line->fault[0] && (is_found || fault(line, "the event has no latency_us or latency_ms"));
}

static bool parse_event(struct dfatool_line *line, char *rest) {
  char *call = strsep(&rest, "|");
  char *arguments = strsep(&rest, "|");
  if (!rest || strchr(rest, '|'))
    return fault(line, "expected '[::] CALL @ FILE:LINE | ARGUMENTS | latency_us=TIME', with "
                       "two '|'");
  line->name = trim(strsep(&call, "@"));
  line->site = call ? trim(call) : "";
  if (!*line->name)
    return fault(line, "the call has no name");
  return parse_values(line, arguments) && parse_latency(line, rest);
}

static bool parse_boundary(struct dfatool_line *line, char *rest) {
  line->name = trim(strsep(&rest, "|"));
  line->site = "";
  if (strchr(rest, '|'))
    return fault(line, "expected '%s NAME | PARAMETERS', with one '|'", markers[line->kind]);
  return *line->name ? parse_values(line, rest) : fault(line, "the run has no name");
}

// "[::]:80" is an address.
static char *find_marker(char *text, enum line_kind *kind) {
  for (char *at = text; (at = strchr(at, '[')); at++)
    for (*kind = LINE_START; *kind <= LINE_END; ++*kind)
      if (strncmp(at, markers[*kind], MARKER_BYTES) == 0 && at[MARKER_BYTES] != ':')
        return at;
  *kind = LINE_OTHER;
  return NULL;
}

// Programs print these markers for reasons of their own. So a line with a prefix needs a '|' to be
// an event, and must be well formed to be anything else.
void dfatool_parse_line(char *text, struct dfatool_line *line) {
  line->value_count = line->latency_ns = 0;
  line->is_doubtful = false;
  line->fault[0] = 0;
  if (strncmp(text, DFATOOL_REMARK, strlen(DFATOOL_REMARK)) == 0) {
    line->kind = LINE_REMARK;
    parse_values(line, text + strlen(DFATOOL_REMARK));
    return;
  }
  char *marker = find_marker(text, &line->kind);
  if (!marker)
    return;
  bool has_prefix = marker != text + strspn(text, SPACES);
  bool has_bar = strchr(marker, '|') != NULL;
  if (line->kind == LINE_EVENT && (has_bar || !has_prefix)) {
    parse_event(line, marker + MARKER_BYTES);
  } else if (!has_bar || (!parse_boundary(line, marker + MARKER_BYTES) && has_prefix)) {
    line->kind = LINE_OTHER;
    line->is_doubtful = !has_prefix;
    line->fault[0] = 0;
  }
}
