// From GCC 13 on, a call that returns twice must be the first statement of its block, since the
// edge for its second return leads there.
#ifndef PROF_GCC_RETURNS_TWICE_H
#define PROF_GCC_RETURNS_TWICE_H

#include "compat.h"

// Moves what has been put before such calls into blocks that only the first arrival runs.
void put_returns_twice_first(function *body);

#endif
