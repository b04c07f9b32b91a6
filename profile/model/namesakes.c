#include "model/namesakes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS = SIGNATURE_LIMIT / 64, SHORT_ARGUMENT_BYTES = 24, MOST_ADDED_BYTES = 1024 };

// Where a signature parts from those on one side of it: wherever its neighbour does before the two
// part from each other, and there.
static void step(uint64_t forks[WORDS], const char *neighbour, struct namesake *function) {
  size_t common = 0;
  while (neighbour[common] && neighbour[common] == function->signature[common])
    common++;
  if (neighbour[common] != function->signature[common]) {
    uint64_t bit = (uint64_t)1 << (common % 64);
    forks[common / 64] = (forks[common / 64] & (bit - 1)) | bit;
    for (size_t word = (common / 64) + 1; word < WORDS; word++)
      forks[word] = 0;
  }
  for (size_t word = 0; word < WORDS; word++)
    function->forks[word] |= forks[word];
}

void namesakes_find_forks(struct namesake *sorted, size_t count) {
  uint64_t before[WORDS] = {0};
  uint64_t after[WORDS] = {0};
  for (size_t i = 1; i < count; i++) {
    step(before, sorted[i - 1].signature, &sorted[i]);
    step(after, sorted[count - i].signature, &sorted[count - i - 1]);
  }
}

struct speller {
  const struct namesake *function;
  char *text;
  size_t used, capacity;
};

static void put(struct speller *out, const char *from, const char *to) {
  for (; from < to && out->used < out->capacity; from++)
    out->text[out->used++] = *from;
}

static void put_text(struct speller *out, const char *text) {
  put(out, text, text + strlen(text));
}

static bool ends_with(const struct speller *out, const char *end) {
  size_t length = strlen(end);
  return out->used >= length && memcmp(out->text + out->used - length, end, length) == 0;
}

// The first fork from `from` to `to`, both included; null if there is none.
static const char *fork_in(const struct speller *out, const char *from, const char *to) {
  for (; from <= to; from++) {
    size_t offset = (size_t)(from - out->function->signature);
    if (offset < SIGNATURE_LIMIT && out->function->forks[offset / 64] >> (offset % 64) & 1)
      return from;
  }
  return NULL;
}

static bool opens(char c) {
  return c == '<' || c == '(';
}

// The comma or bracket after an argument, or else the end of the text.
static const char *argument_end(const char *text) {
  for (size_t depth = 0; *text; text++) {
    if (!depth && strchr(",>)", *text))
      break;
    depth += opens(*text);
    depth -= *text == '>' || *text == ')';
  }
  return text;
}

// The argument after the bracket or comma at `text`.
static const char *next_argument(const char *text) {
  return text + 1 + (text[1] == ' ');
}

// The bracket that closes the one at `open`, or else the end of the text.
static const char *list_end(const char *open) {
  do
    open = argument_end(open + 1);
  while (*open == ',');
  return open;
}

// Items are joined by commas, and a run of those left out is one "..".
static void start_item(struct speller *out) {
  if (!ends_with(out, "<") && !ends_with(out, "("))
    put_text(out, ", ");
}

static void put_gap(struct speller *out) {
  if (ends_with(out, ".."))
    return;
  start_item(out);
  put_text(out, "..");
}

static const char *word_start(const char *start, const char *at) {
  while (at > start && (isalnum((unsigned char)at[-1]) || at[-1] == '_' || at[-1] == '#'))
    at--;
  return at;
}

// An argument without its own lists, from the word at which it forks.
static void put_outline(struct speller *out, const char *start, const char *fork, const char *end) {
  const char *head_end = start + strcspn(start, "<(");
  start = word_start(start, fork < head_end ? fork : head_end);
  start_item(out);
  for (; start < end; start++) {
    put(out, start, start + 1);
    if (opens(*start) && list_end(start) < end) {
      put_text(out, list_end(start) > start + 1 ? ".." : "");
      start = list_end(start) - 1;
    }
  }
}

static void put_list(struct speller *out, const char *open);

// Whether a list forks at a number, which says nothing without its template's name.
static bool forks_at_literal(const struct speller *out, const char *open) {
  for (const char *at = open; at == open || *at == ',';) {
    const char *start = next_argument(at);
    at = argument_end(start);
    if (fork_in(out, start, at) && (isdigit((unsigned char)*start) || *start == '-' ||
                                    !strncmp(start, "true", 4) || !strncmp(start, "false", 5)))
      return true;
  }
  return false;
}

// NOLINTBEGIN(misc-no-recursion): a signature's length bounds the depth.
static void put_arguments(struct speller *out, const char *open);

// A short argument stands whole. Of a long one, only the innermost parts that fork.
static void put_argument(struct speller *out, const char *start, const char *end) {
  if (end - start <= SHORT_ARGUMENT_BYTES) {
    start_item(out);
    put(out, start, end);
    return;
  }
  bool is_outlined = false;
  for (const char *at = start; at <= end; at++) {
    if (!is_outlined && fork_in(out, at, at)) {
      put_outline(out, start, at, end);
      is_outlined = true;
    }
    if (at == end || !opens(*at))
      continue;
    if (forks_at_literal(out, at)) {
      start_item(out);
      put(out, word_start(start, at), at);
      put_list(out, at);
    } else if (fork_in(out, at + 1, list_end(at))) {
      put_gap(out);
      put_arguments(out, at);
    }
    at = list_end(at);
  }
}

// A fork at a comma is of the argument before it, or else the other list ends there.
static void put_arguments(struct speller *out, const char *open) {
  for (const char *at = open; at == open || *at == ',';) {
    const char *separator = at;
    const char *start = next_argument(at);
    at = argument_end(start);
    if (fork_in(out, start, at) || start == at)
      put_argument(out, start, at);
    else if (!fork_in(out, separator, separator))
      put_gap(out);
    else if (at - start <= SHORT_ARGUMENT_BYTES)
      put_argument(out, start, at);
    else
      put_outline(out, start, at, at);
  }
}

static void put_list(struct speller *out, const char *open) {
  put(out, open, open + 1);
  put_arguments(out, open);
  put_text(out, *open == '<' ? ">" : ")");
}
// NOLINTEND(misc-no-recursion)

// A lambda's number, or a list with any qualifiers. Returns what follows, or null if it is neither.
static const char *put_detail(struct speller *out, const char *text, bool numbers_lambdas) {
  if (*text == '#') {
    const char *end = text + 1 + strspn(text + 1, "0123456789");
    if (numbers_lambdas || fork_in(out, text, end))
      put(out, text, end);
    return end;
  }
  if (!opens(*text) || !*list_end(text))
    return NULL;
  const char *close = list_end(text);
  const char *end = close + 1 + (close[1] == ' ' ? strcspn(close + 1, ":") : 0);
  bool shows_qualifiers = end > close + 1 && fork_in(out, close + 1, end);
  if (shows_qualifiers || fork_in(out, text, close))
    put_list(out, text);
  if (shows_qualifiers)
    put(out, close + 1, end);
  return end;
}

// Walks the name and the signature together: what only the signature has is a detail.
static bool spell_from(struct speller *out, const char *name, const char *part,
                       bool numbers_lambdas) {
  out->used = 0;
  put(out, name, part);
  for (const char *at = out->function->signature; *at;) {
    if (*at == *part) {
      put(out, part, part + 1);
      part++;
      at++;
    } else if (!(at = put_detail(out, at, numbers_lambdas))) {
      return false;
    }
  }
  put_text(out, part);
  return !*part || *part == ' '; // as in "blur (parallel loop)"
}

char *namesakes_spell(const char *name, const struct namesake *function, bool numbers_lambdas) {
  size_t length = strlen(name);
  struct speller out = {function, NULL, 0, length + MOST_ADDED_BYTES};
  out.text = malloc(out.capacity + 1);
  if (!out.text)
    return NULL;
  bool is_spelled = false;
  const char *first = length > SIGNATURE_LIMIT ? name + length - SIGNATURE_LIMIT : name;
  for (const char *part = first; *function->signature && *part && !is_spelled; part++)
    if (*part == *function->signature && (part == name || part[-1] == ':' || part[-1] == ' '))
      is_spelled = spell_from(&out, name, part, numbers_lambdas);
  out.text[out.used] = '\0';
  char *text = strdup(is_spelled ? out.text : name);
  free(out.text);
  return text;
}
