// Keeps a slip on the command line from destroying data: in `prof html -o a.json b.json`, the name
// of the page was forgotten.
#ifndef PROF_OVERWRITE_H
#define PROF_OVERWRITE_H

#include "support/command.h"

// Fails the command, before it has done anything, if one of its outputs would replace an input,
// another output, or a stored file of another kind. Only a profile may replace one that it is made
// from, as in a merge.
void overwrite_check(const struct arguments *arguments);

#endif
