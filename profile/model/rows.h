// Copying rows, and billing some of them to their callers.
#ifndef PROF_ROWS_H
#define PROF_ROWS_H

#include "model/profile.h"

// Gives `to` copies of the texts of `from`, its line, kind and label. False without memory.
bool rows_copy_identity(struct profile_row *to, const struct profile_row *from);

// Moves a row's own time and counts to another.
void rows_bill_to(struct profile_row *from, struct profile_row *to);

// Removes the rows that `is_folded` picks, but never the root. Their time goes to their parent, and
// their children move up and join the same functions there. False without memory.
typedef bool row_test(const struct profile_row *row, const void *context);
bool rows_fold(struct profile_pipeline *pipeline, row_test *is_folded, const void *context);

// Derives the totals again, and leaves the percentiles alone.
void rows_add_up(struct profile_pipeline *pipeline);

// A copy whose rows may be changed. It has no slices, and borrows all but its rows and labels, so
// it goes to rows_free_copy, also when this returns false for lack of memory.
bool rows_copy_profile(const struct profile *profile, struct profile *copy);
void rows_free_copy(struct profile *copy);

#endif
