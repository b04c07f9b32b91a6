#include "glob_list.h"

#include "formatted.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char file_prefix[] = "file:";

static bool is_quote(char c) {
  return c == '"' || c == '\'';
}

static void trim(const char **text, size_t *length) {
  while (*length && strchr(" \t\r\n", (*text)[*length - 1]))
    --*length;
  for (; *length && strchr(" \t", **text); --*length)
    ++*text;
}

char *copy_bare(const char *text, size_t length) {
  trim(&text, &length);
  if (length && is_quote(*text) && memchr(text + 1, *text, length - 1) == text + length - 1) {
    text++;
    length -= 2;
    trim(&text, &length);
  }
  return formatted("%.*s", (int)length, text);
}

static bool follows_operator(const char *start, const char *at) {
  size_t length = strlen("operator");
  return (size_t)(at - start) >= length && strncmp(at - length, "operator", length) == 0;
}

// A comma is part of the glob within quotes or brackets, after a backslash, and in `operator,`.
static const char *end_of_glob(const char *start) {
  const char *at = start;
  for (; *at && (*at != ',' || follows_operator(start, at)); at++) {
    static const char opening[] = "\"'([";
    static const char closing[] = "\"')]";
    const char *bracket = strchr(opening, *at);
    const char *end = bracket ? strchr(at + 1, closing[bracket - opening]) : NULL;
    at = end ? end : at + (*at == '\\' && at[1]);
  }
  return at;
}

// Names have no parameter lists, but `operator()` and `(anonymous namespace)::f` are names.
static const char *drop_empty_parameters(char *name) {
  char *open = strrchr(name, '(');
  if (!open || open == name || name[strlen(name) - 1] != ')' || follows_operator(name, open))
    return NULL;
  if (open[1 + strspn(open + 1, " ")] != ')')
    return "a glob matches the name alone, so leave out the parameters";
  while (open > name && open[-1] == ' ')
    open--;
  *open = '\0';
  return NULL;
}

const char *glob_list_next(const char **list, struct glob *glob) {
  const char *end = end_of_glob(*list);
  char *text = copy_bare(*list, (size_t)(end - *list));
  *list = *end ? end + 1 : NULL;
  size_t prefix = strlen(file_prefix);
  glob->matches_file = strncasecmp(text, file_prefix, prefix) == 0 &&
                       text[prefix] != ':'; // file::open is a name in a namespace
  glob->text = text;
  if (glob->matches_file) {
    glob->text = copy_bare(text + prefix, strlen(text + prefix));
    free(text);
  }
  if (!*glob->text)
    return "the glob is empty";
  if (is_quote(*glob->text))
    return "a quote is not closed";
  return glob->matches_file ? NULL : drop_empty_parameters(glob->text);
}
