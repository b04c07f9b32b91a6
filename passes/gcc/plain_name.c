#include "plain_name.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

static size_t length_if_starts(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0 ? strlen(start) : 0;
}

// The length of `operator<<` or the like, whose brackets open and close nothing.
static size_t length_of_operator(const char *text) {
  size_t length = length_if_starts(text, "operator");
  if (!length)
    return 0;
  if (length_if_starts(text + length, "()"))
    return length + 2;
  return length + strspn(text + length, "<>=-");
}

// Inside parentheses, < and > may be comparisons.
static const char *skip_group(const char *text) {
  int rounds = 0;
  int angles = 0;
  do {
    rounds += (*text == '(') - (*text == ')');
    if (!rounds)
      angles += (*text == '<') - (*text == '>');
    size_t length = length_of_operator(text);
    text += length ? length : 1;
  } while (*text && (rounds > 0 || angles > 0));
  return text;
}

static size_t length_to_keep(const char *text) {
  size_t length = length_if_starts(text, "(anonymous namespace)");
  return length ? length : length_of_operator(text);
}

static const char *skip_detail(const char *text) {
  if (length_if_starts(text, "[abi:"))
    return strchr(text, ']') ? strchr(text, ']') + 1 : text;
  if (*text == '<' || length_if_starts(text, " <"))
    return skip_group(strchr(text, '<'));
  if (*text != '(')
    return text;
  text = skip_group(text);
  return *text == ' ' ? text + strcspn(text, ":") : text; // qualifiers such as const
}

void make_name_plain(char *name) {
  char *out = name;
  for (const char *in = name; *in;) {
    size_t length = length_to_keep(in);
    const char *next = length ? in : skip_detail(in);
    if (next == in) {
      length += !length;
      memmove(out, in, length);
      out += length;
      next += length;
    }
    in = next;
  }
  *out = '\0';
}
