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
  if (*text == '@') // a C++20 module, as in blur@img.core:part
    for (text++;; text++)
      if (!*text || strchr("<([ ", *text) || length_if_starts(text, "::"))
        return text;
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

struct name_piece name_piece_at(const char *text) {
  size_t length = length_if_starts(text, "(anonymous namespace)") + length_of_operator(text);
  if (length)
    return (struct name_piece){PIECE_TEXT, text + length};
  if (skip_lambda(text) != text)
    return (struct name_piece){PIECE_LAMBDA, skip_lambda(text)};
  const char *rest = skip_detail(text);
  return rest == text ? (struct name_piece){PIECE_TEXT, text + 1}
                      : (struct name_piece){PIECE_DETAIL, rest};
}

char *plain_name(const char *demangled) {
  char *name = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&name, &size);
  while (out && *demangled && !ferror(out)) {
    struct name_piece piece = name_piece_at(demangled);
    if (piece.kind == PIECE_TEXT)
      fwrite(demangled, 1, (size_t)(piece.end - demangled), out);
    else if (piece.kind == PIECE_LAMBDA)
      fputs("lambda", out);
    demangled = piece.end;
  }
  if (!out || *demangled || fclose(out) != 0)
    abort();
  return name;
}
