// Which rows are the C++ standard library's. Both tests suit rows_fold, and ignore their context.
#ifndef PROF_PLUMBING_H
#define PROF_PLUMBING_H

#include "model/profile.h"

// A function that only passes a call on: to a std::function's target, a thread's or a future's
// callable, or the C library's locks. Algorithms and containers do work, and are not plumbing.
bool plumbing_is_row(const struct profile_row *row, const void *context);

// Any function of the standard library.
bool plumbing_is_standard(const struct profile_row *row, const void *context);

#endif
