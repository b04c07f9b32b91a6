// A growing command line.
#ifndef PROF_WORDS_H
#define PROF_WORDS_H

#include <stddef.h>

// All zeros is empty.
struct words {
  char **items;
  size_t count;
};

// Takes over a word from malloc.
void words_take(struct words *words, char *word);
// Copies each of the words in `text`, which white space separates.
void words_split(struct words *words, const char *text);
void words_append(struct words *words, const struct words *more);
void words_free(struct words *words);

#endif
