// What to try, from a profile's figures. Each subject has a file of rules.
#ifndef PROF_ADVICE_H
#define PROF_ADVICE_H

#include "model/profile.h"

// Gives each pipeline and thread table its advice. The rules compare tables, and read every row, so
// this comes before any filter. False without memory.
bool advice_fill(struct profile *profile);

#endif
