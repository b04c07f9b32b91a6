// Adds and subtracts the sampled figures of one process's rows, matched by table and call path.
#ifndef PROF_ROW_SUMS_H
#define PROF_ROW_SUMS_H

#include "support/catalog.h"

#define AS_SUM(member, key, part, rules) double member;

struct row_sum {
  const struct profile_row *row;          // the last that was added, borrowed
  size_t parent, root;                    // a root is its own
  ROW_FIELDS(AS_SUM)                      // 0 without RULE_SAMPLED
  ROW_FLAGS(AS_FLAG)                      // set if any row had it
  const struct profile_pipeline *earlier; // of a root, for the caller
  size_t next, last; // a root's rows, parents first, are a list from it to `last`; 0 ends it
};

// All zeros is empty.
struct row_sums {
  struct catalog paths;
  struct row_sum *items;
  size_t count;
};

// Adds a row, times `factor`, and returns its number. A root's parent is CATALOG_ABSENT.
size_t row_sums_add(struct row_sums *sums, size_t parent, const struct profile_row *row,
                    double factor);

// Adds all of a table's rows, and returns the number of its root.
size_t row_sums_add_table(struct row_sums *sums, const struct profile_pipeline *table,
                          double factor);

// The number of a table's root, whose figures are not added.
size_t row_sums_root(struct row_sums *sums, const struct profile_pipeline *table);

// For a difference of two saves. Sampled times are rescaled to exact totals, so a row's time drifts
// a little even while it never runs. This takes all time from rows with no new samples.
void row_sums_drop_drift(struct row_sums *sums, size_t root);

// Rescales the rows under a root to add up to this wall time. Time that none of them has seen is
// (unsampled).
void row_sums_fit(struct row_sums *sums, size_t root, uint64_t wall_ns);

// Makes them a table's rows, which add up to its wall time. It must have none. Without
// `keeps_counts` they lose their exact counts, and those that lead to no time are left out.
void row_sums_put(const struct row_sums *sums, size_t root, bool keeps_counts,
                  struct profile_pipeline *table);

void row_sums_free(struct row_sums *sums);

#endif
