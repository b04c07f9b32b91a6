// A template's demangled name runs to kilobytes, mostly of namespaces, default arguments and
// repeats. Those are dropped, and each list is cut at a limit. Every step depends only on the text
// before it, so two signatures agree up to the place where the functions first differ.
#include "signature.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plain_name.h"
#include "prefix.h"

// The C++ library's, which both compilers have loaded. So a signature is the same under each.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

enum { MOST_ARGUMENT_BYTES = 256, MOST_PARAMETER_BYTES = 80, LEAST_REPEAT_BYTES = 20 };

// A template's parameters mostly repeat its arguments.
enum { MOST_TEMPLATE_PARAMETER_BYTES = 32 };

struct writer {
  const char *name, *whole; // the row's name, and the demangled text
  char *text;
  size_t used; // past the most, once it has overflowed
  bool is_template;
};

static void put(struct writer *out, const char *text, size_t length) {
  if (out->used + length <= MOST_SIGNATURE_BYTES)
    memcpy(out->text + out->used, text, length);
  out->used += length;
}

static void put_text(struct writer *out, const char *text) {
  put(out, text, strlen(text));
}

// GCC's is {lambda(int)#2}. Clang's is $_1, counted from 0.
static const char *put_lambda(struct writer *out, const char *text) {
  const char *end = text + 2;
  unsigned long number = 0;
  if (*text == '$') {
    number = strtoul(end, (char **)&end, 10) + 1;
  } else {
    for (int depth = 1; *end && depth; end++) {
      depth += (*end == '{') - (*end == '}');
      if (*end == '#')
        number = strtoul(end + 1, NULL, 10);
    }
  }
  char lambda[32];
  snprintf(lambda, sizeof lambda, "lambda#%lu", number);
  put_text(out, lambda);
  return end;
}

static size_t word_length(const char *text) {
  size_t length = 0;
  while (isalnum((unsigned char)text[length]) || text[length] == '_')
    length++;
  return length;
}

// The standard library's namespaces and the function's own go without saying.
static bool is_obvious_scope(const char *name, const char *word, size_t length) {
  if (!starts_with(word + length, "::") || starts_with(word + length, "::{") ||
      starts_with(word + length, "::$"))
    return false;
  if (starts_with(word, "std::") || starts_with(word, "__cxx11::") || starts_with(word, "__1::"))
    return true;
  for (const char *part = name; part; part = strstr(part, "::") ? strstr(part, "::") + 2 : NULL)
    if (strncmp(part, word, length + 2) == 0)
      return true;
  return false;
}

// Returns the text after what is not worth its bytes, which may be nothing.
static const char *skip_noise(const char *text) {
  static const char *const defaults[] = {"allocator<", "char_traits<", "default_delete<",
                                         "equal_to<",  "hash<",        "less<"};
  if (starts_with(text, ", std::")) {
    const char *word = text + strlen(", std::");
    word += starts_with(word, "__1::") ? strlen("__1::") : 0;
    for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++)
      if (starts_with(word, defaults[i]))
        return name_piece_at(strchr(word, '<')).end;
  }
  if (starts_with(text, "(anonymous namespace)::"))
    return text + strlen("(anonymous namespace)::");
  return starts_with(text, "[abi:") ? name_piece_at(text).end : text + starts_with(text, " >");
}

static bool is_repeat(const struct writer *out, const char *list) {
  size_t length = (size_t)(name_piece_at(list).end - list);
  return length >= LEAST_REPEAT_BYTES &&
         memmem(out->whole, (size_t)(list - out->whole), list, length);
}

static const char *put_word(struct writer *out, const char *text, size_t length) {
  if (is_obvious_scope(out->name, text, length))
    return text + length + 2;
  if (starts_with(text, "basic_string<char,")) {
    put_text(out, "string");
    return name_piece_at(text + length).end;
  }
  put(out, text, length);
  return text + length;
}

// A list of template arguments, or of parameters with the qualifiers after it.
static void put_list(struct writer *out, const char *text, const char *end) {
  char closers[MOST_ARGUMENT_BYTES + 1];
  size_t depth = 0;
  out->is_template |= *text == '<';
  size_t parameter_bytes = out->is_template ? MOST_TEMPLATE_PARAMETER_BYTES : MOST_PARAMETER_BYTES;
  size_t limit = out->used + (*text == '(' ? parameter_bytes : MOST_ARGUMENT_BYTES);
  while (text < end && (!depth || out->used < limit)) {
    if (skip_noise(text) != text) {
      text = skip_noise(text);
    } else if (starts_with(text, "{lambda") || starts_with(text, "$_")) {
      text = put_lambda(out, text);
    } else if (word_length(text)) {
      text = put_word(out, text, word_length(text));
    } else if (*text == '<' && is_repeat(out, text)) {
      put_text(out, "<..>");
      text = name_piece_at(text).end;
    } else {
      if (*text == '<' || *text == '(')
        closers[depth++] = *text == '<' ? '>' : ')';
      else if (depth && *text == closers[depth - 1])
        depth--;
      put(out, text++, 1);
    }
  }
  if (!depth)
    return;
  put_text(out, "..");
  while (depth)
    put(out, &closers[--depth], 1);
  if (end[-1] == 't') // no list ends so
    put_text(out, " const");
}

static void put_function(struct writer *out, const char *text) {
  bool has_detail = false;
  for (struct name_piece piece; *text; text = piece.end) {
    piece = name_piece_at(text);
    if (piece.kind == PIECE_TEXT)
      put(out, text, (size_t)(piece.end - text));
    else if (piece.kind == PIECE_LAMBDA)
      put_lambda(out, text);
    else if (*text != '[' && *text != '@')
      put_list(out, text + (*text == ' '), piece.end);
    has_detail |= piece.kind != PIECE_TEXT;
    if (!has_detail && *text == ':')
      out->used = 0;
  }
}

// A template's return type comes first, so the name starts at the beginning or after some space.
static const char *find_function(const char *text, const char *name) {
  for (const char *first = text; *text; text = name_piece_at(text).end) {
    if (text > first && text[-1] != ' ')
      continue;
    char *plain = plain_name(text);
    size_t length = strlen(plain);
    bool is_it = length && starts_with(name, plain) && (!name[length] || name[length] == ' ');
    free(plain);
    if (is_it)
      return text;
  }
  return NULL;
}

bool signature_of(const char *symbol, const char *name, char signature[MOST_SIGNATURE_BYTES + 1]) {
  char *mangled = starts_with(symbol, "_Z") ? strndup(symbol, strcspn(symbol, ". ")) : NULL;
  char *demangled = mangled ? __cxa_demangle(mangled, NULL, NULL, NULL) : NULL;
  const char *function = demangled ? find_function(demangled, name) : NULL;
  struct writer out = {name, function, signature, 0, false};
  if (function)
    put_function(&out, function);
  free(demangled);
  free(mangled);
  if (!out.used || out.used > MOST_SIGNATURE_BYTES)
    return false;
  signature[out.used] = '\0';
  return true;
}
