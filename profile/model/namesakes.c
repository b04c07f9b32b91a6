#include "model/namesakes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS = SIGNATURE_LIMIT / 64, SHORT_ARGUMENT_BYTES = 24, MOST_ADDED_BYTES = 1024 };
enum { MOST_PLAIN_BYTES = 12 }; // that a spelling with gaps may add before it becomes terse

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

static void find_forks(struct namesake *sorted, size_t count) {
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
  bool is_terse, marks_gaps;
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
  if (!out->marks_gaps || ends_with(out, ".."))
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
  head_end = head_end < end ? head_end : end;
  start = word_start(start, fork < head_end ? fork : head_end);
  for (const char *at = start; out->is_terse && at + 1 < head_end; at++)
    if (at[0] == ':' && at[1] == ':')
      start = at + 2;
  start_item(out);
  for (; start < end; start++) {
    const char *close = opens(*start) ? list_end(start) : end;
    if (close >= end) {
      put(out, start, start + 1);
      continue;
    }
    if (!out->is_terse)
      put_text(out, *start == '<' ? "<..>" : "(..)");
    start = close;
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
  if (end - start <= SHORT_ARGUMENT_BYTES && (!out->is_terse || start == end)) {
    start_item(out);
    put(out, start, end);
    return;
  }
  bool is_outlined = false;
  for (const char *at = start; at <= end; at++) {
    bool is_repeat = strncmp(at, "<..>", strlen("<..>")) == 0; // which has nothing to show
    if (!is_outlined && fork_in(out, at, at + (is_repeat ? strlen("<..") : 0))) {
      put_outline(out, start, at, end);
      is_outlined = true;
    }
    if (at == end || !opens(*at))
      continue;
    if (forks_at_literal(out, at)) {
      start_item(out);
      put(out, word_start(start, at), at);
      bool marked_gaps = out->marks_gaps;
      out->marks_gaps = true;
      put_list(out, at);
      out->marks_gaps = marked_gaps;
    } else if (!is_repeat && fork_in(out, at + 1, list_end(at))) {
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
    bool follows_fork = fork_in(out, separator, separator);
    bool is_short = at - start <= SHORT_ARGUMENT_BYTES && !out->is_terse;
    if (fork_in(out, start, at) || start == at || (follows_fork && is_short))
      put_argument(out, start, at);
    else if (follows_fork)
      put_outline(out, start, at, at);
    else
      put_gap(out);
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
  out->marks_gaps = !out->is_terse || *text == '('; // or it would read as another overload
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

static void keep_last_forks(uint64_t forks[WORDS], size_t count) {
  for (size_t offset = SIGNATURE_LIMIT; offset-- > 0;) {
    uint64_t bit = (uint64_t)1 << (offset % 64);
    if (!count)
      forks[offset / 64] &= ~bit;
    count -= (forks[offset / 64] & bit) != 0;
  }
}

// With `terse_forks` not 0, it is terse and shows so many forks.
static char *spell(const char *name, struct namesake function, bool numbers_lambdas,
                   size_t terse_forks) {
  if (terse_forks)
    keep_last_forks(function.forks, terse_forks);
  size_t length = strlen(name);
  struct speller out = {&function,       NULL,        0, length + MOST_ADDED_BYTES,
                        terse_forks > 0, !terse_forks};
  out.text = malloc(out.capacity + 1);
  if (!out.text)
    return NULL;
  bool is_spelled = false;
  const char *first = length > SIGNATURE_LIMIT ? name + length - SIGNATURE_LIMIT : name;
  for (const char *part = first; *part && !is_spelled; part++)
    if (*part == *function.signature && (part == name || part[-1] == ':' || part[-1] == ' '))
      is_spelled = spell_from(&out, name, part, numbers_lambdas);
  out.text[out.used] = '\0';
  char *text = strdup(is_spelled ? out.text : name);
  free(out.text);
  return text;
}

struct attempt {
  char *text;
  struct namesake *function;
};

static int by_text(const void *a, const void *b) {
  return strcmp(((const struct attempt *)a)->text, ((const struct attempt *)b)->text);
}

// Gives a terse spelling to each function for which that is unique.
static bool try_tersely(const char *name, bool numbers_lambdas, struct namesake *functions,
                        size_t count, size_t forks) {
  struct attempt *attempts = calloc(count, sizeof *attempts);
  bool is_whole = attempts != NULL;
  for (size_t i = 0; is_whole && i < count; i++) {
    attempts[i] =
        (struct attempt){spell(name, functions[i], numbers_lambdas, forks), &functions[i]};
    is_whole = attempts[i].text != NULL;
  }
  if (is_whole)
    qsort(attempts, count, sizeof *attempts, by_text);
  for (size_t first = 0, end = 0; is_whole && first < count; first = end) {
    while (end < count && by_text(&attempts[first], &attempts[end]) == 0)
      end++;
    char *longer = attempts[first].function->text;
    if (end - first == 1) {
      attempts[first].function->text = attempts[first].text;
      attempts[first].text = longer;
    }
  }
  for (size_t i = 0; attempts && i < count; i++)
    free(attempts[i].text);
  free(attempts);
  return is_whole;
}

bool namesakes_spell(const char *name, bool numbers_lambdas, struct namesake *functions,
                     size_t count) {
  while (count && !*functions->signature) {
    if (!(functions++->text = strdup(name)))
      return false;
    count--;
  }
  find_forks(functions, count);
  bool is_deep = false;
  for (size_t i = 0; i < count; i++) {
    const char *text = functions[i].text = spell(name, functions[i], numbers_lambdas, 0);
    if (!text)
      return false;
    is_deep |= strstr(text, "..") && strlen(text) > strlen(name) + MOST_PLAIN_BYTES;
  }
  static const size_t forks[] = {SIGNATURE_LIMIT, 3, 2, 1};
  for (size_t i = 0; is_deep && i < sizeof forks / sizeof *forks; i++)
    if (!try_tersely(name, numbers_lambdas, functions, count, forks[i]))
      return false;
  return true;
}
