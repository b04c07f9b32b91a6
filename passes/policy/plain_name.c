#include "plain_name.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t length_if_starts(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0 ? strlen(start) : 0;
}

// The length of `operator<<` or the like, whose brackets open and close nothing.
static size_t length_of_operator(const char *text) {
  static const char *const signs[] = {"()", "<=>", "<<=", ">>=", "->", "<=", ">=", ">>", ">"};
  size_t length = length_if_starts(text, "operator");
  if (!length)
    return 0;
  text += length;
  for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
    if (length_if_starts(text, signs[i]))
      return length + strlen(signs[i]);
  // LLVM prints operator< of int as "operator<<int>".
  if (length_if_starts(text, "<<") && strchr(" <([,>", text[2]))
    return length + 2;
  return length + (*text == '<');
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

// GCC writes {lambda(int)#1}, and LLVM 'lambda'(int) or $_0. Their numbers do not agree.
static const char *skip_lambda(const char *text) {
  if (!length_if_starts(text, "{lambda") && !length_if_starts(text, "'lambda") &&
      !length_if_starts(text, "$_"))
    return text;
  while (*text && *text != ':')
    text = *text == '(' || *text == '<' ? skip_group(text) : text + 1;
  return text;
}

// Copies or drops one piece of the name, and returns the rest.
static const char *take_piece(const char *text, FILE *out) {
  size_t length = length_if_starts(text, "(anonymous namespace)") + length_of_operator(text);
  if (length)
    return text + fwrite(text, 1, length, out);
  const char *rest = skip_lambda(text);
  if (rest != text) {
    fputs("lambda", out);
    return rest;
  }
  rest = skip_detail(text);
  if (rest == text)
    fputc(*rest++, out);
  return rest;
}

char *plain_name(const char *demangled) {
  char *name = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&name, &size);
  while (out && *demangled && !ferror(out))
    demangled = take_piece(demangled, out);
  if (!out || *demangled || fclose(out) != 0)
    abort();
  return name;
}
