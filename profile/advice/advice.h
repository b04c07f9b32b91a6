// What to try, from a pipeline's figures. advice_rules.c has the rules; docs/advice.md explains
// them.
#ifndef PROF_ADVICE_H
#define PROF_ADVICE_H

#include "model/profile.h"

enum { MOST_ADVICE = 5 };

struct advice {
  const char *code; // stable, for scripts
  const char *remedy;
  size_t row;
  uint64_t stake_ns; // the wall time that it is about
  char evidence[320];
};

// Fills in those with the most at stake, in that order, and returns how many. None without memory.
size_t advice_find(const struct profile *profile, const struct profile_pipeline *pipeline,
                   struct advice found[MOST_ADVICE]);

// Writes the field "advice" after an earlier one, unless there is none.
void advice_put_json(FILE *stream, const struct profile *profile,
                     const struct profile_pipeline *pipeline);

#endif
