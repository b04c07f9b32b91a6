#include "support/words.h"

#include "support/failure.h"

#include <stdlib.h>
#include <string.h>

void words_take(struct words *words, char *word) {
  words->items = must_extend(words->items, words->count, sizeof *words->items);
  words->items[words->count++] = word;
}

void words_split(struct words *words, const char *text) {
  static const char space[] = " \t\r\n";
  while (*(text += strspn(text, space))) {
    size_t length = strcspn(text, space);
    words_take(words, must(strndup(text, length)));
    text += length;
  }
}

void words_append(struct words *words, const struct words *more) {
  for (size_t i = 0; i < more->count; i++)
    words_take(words, must_copy(more->items[i]));
}

void words_free(struct words *words) {
  for (size_t i = 0; i < words->count; i++)
    free(words->items[i]);
  free(words->items);
  *words = (struct words){0};
}
