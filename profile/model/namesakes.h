// Tells functions of one name apart by their signatures, and shows no more of those than it must.
//
// Sorted, the signatures form a trie. A function needs just the arguments at which its path through
// the trie forks: scale<float> beside scale<double>, or run<.., sum_op> where the rest agrees.
#ifndef PROF_NAMESAKES_H
#define PROF_NAMESAKES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A longer signature is not used.
enum { SIGNATURE_LIMIT = 512 };

struct namesake {
  const char *signature;
  uint64_t forks[SIGNATURE_LIMIT / 64]; // a bit for each offset at which another one parts from it
};

// For signatures under the limit, sorted by strcmp.
void namesakes_find_forks(struct namesake *sorted, size_t count);

// The name with the arguments at the forks, and with each lambda's number if that is asked for.
// From malloc; null without memory. A signature that is not of this name adds nothing.
char *namesakes_spell(const char *name, const struct namesake *function, bool numbers_lambdas);

#endif
