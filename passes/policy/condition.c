#include "condition.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_PARAMETER = 9999 };

// Longer spellings come before their prefixes.
static const struct {
  const char *spelling;
  enum comparison comparison;
} operators[] = {{"==", COMPARE_EQ}, {"!=", COMPARE_NE}, {"<=", COMPARE_LE},
                 {">=", COMPARE_GE}, {"<", COMPARE_LT},  {">", COMPARE_GT}};

static void skip_spaces(const char **cursor) {
  *cursor += strspn(*cursor, " \t");
}

static bool take(const char **cursor, const char *word) {
  skip_spaces(cursor);
  if (strncasecmp(*cursor, word, strlen(word)) != 0)
    return false;
  *cursor += strlen(word);
  return true;
}

static const char *parse_parameter(const char **cursor, struct condition *condition) {
  condition->dereferences = take(cursor, "*");
  if (!take(cursor, "arg") || !isdigit((unsigned char)**cursor))
    return "a condition starts with argN or *argN";
  char *end = NULL;
  unsigned long number = strtoul(*cursor, &end, 10);
  *cursor = end;
  if (number == 0)
    return "parameters are counted from 1";
  if (number > MAX_PARAMETER)
    return "the parameter's number is too large";
  condition->parameter = (unsigned)number;
  return NULL;
}

static const char *parse_comparison(const char **cursor, struct condition *condition) {
  for (size_t i = 0; i < sizeof operators / sizeof *operators; i++) {
    if (take(cursor, operators[i].spelling)) {
      condition->comparison = operators[i].comparison;
      return NULL;
    }
  }
  return "expected one of == != < <= > >= after the parameter";
}

static const char *parse_value(const char **cursor, struct condition *condition) {
  if (take(cursor, "nullptr") || take(cursor, "null")) {
    condition->is_null = true;
    bool is_equality = condition->comparison == COMPARE_EQ || condition->comparison == COMPARE_NE;
    return is_equality ? NULL : "NULL can only be compared with == or !=";
  }
  const char *digits = *cursor + (**cursor == '-' || **cursor == '+');
  if (!isdigit((unsigned char)*digits))
    return "expected an integer or NULL after the comparison";
  char *end = NULL;
  errno = 0;
  int base = strncasecmp(digits, "0x", 2) == 0 ? 16 : 10;
  bool is_negative = **cursor == '-';
  condition->value =
      is_negative ? strtoll(*cursor, &end, base) : (int64_t)strtoull(*cursor, &end, base);
  condition->is_huge = !is_negative && condition->value < 0;
  *cursor = end;
  return errno == ERANGE ? "the integer does not fit in 64 bits" : NULL;
}

const char *condition_parse(const char *text, struct condition *condition) {
  *condition = (struct condition){0};
  const char *problem = parse_parameter(&text, condition);
  if (!problem)
    problem = parse_comparison(&text, condition);
  if (!problem)
    problem = parse_value(&text, condition);
  if (problem)
    return problem;
  skip_spaces(&text);
  return *text ? "a condition ends after one integer or NULL" : NULL;
}
