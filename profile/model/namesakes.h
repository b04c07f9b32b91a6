// Tells functions of one name apart by their signatures, and shows no more of those than it must.
//
// Sorted, the signatures form a trie. A function needs just the arguments at which its path through
// the trie forks: scale<float> beside scale<double>, or convert<.., float> where the rest agrees.
// Deep templates fork many times, so they are spelled tersely: as bare words, from as few of their
// last forks as make them unique. That gives run<scalar_sum_op>.
#ifndef PROF_NAMESAKES_H
#define PROF_NAMESAKES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A longer signature is not used.
enum { SIGNATURE_LIMIT = 512 };

struct namesake {
  const char *signature;                // may be empty
  char *text;                           // the result, from malloc
  uint64_t forks[SIGNATURE_LIMIT / 64]; // a bit for each offset at which another one parts from it
};

// Spells the name for each function, with the arguments at its forks. The signatures are under the
// limit and sorted by strcmp. One that is not of this name adds nothing. `numbers_lambdas` shows
// each lambda's number, fork or no fork. False without memory.
bool namesakes_spell(const char *name, bool numbers_lambdas, struct namesake *functions,
                     size_t count);

#endif
