// A call tree may have hundreds of thousands of paths, most of which run once. Time gives a row
// only to those that a sample finds, but exact counts would give one to all, at a kilobyte each.
//
// So only the first PATH_BUDGET_FREE paths are counted from the start. Each later one has to earn
// its row, by PATH_BUDGET_PRICE units of work. Until then it counts in (other calls) below its
// nearest caller that has a row, so that totals stay exact. Signal-safe and lock-free.
#ifndef PROF_PATH_BUDGET_H
#define PROF_PATH_BUDGET_H

#include "core/count.h"

enum { PATH_BUDGET_FREE = 8192, PATH_BUDGET_PRICE = 255 };

// One for each kind of count. All zeros to begin with.
struct path_budget {
  uint8_t *work; // by token
  uint32_t free_paths_taken;
};

// Credits a path with some work, which may be none. True if it has a row.
bool path_budget_credit(struct path_budget *budget, const struct node *token, uint64_t work);

// Points the subject of a path that has no row at where it counts in a set.
void path_budget_redirect(const struct path_budget *budget, const struct count_set *set,
                          struct subject *subject);

#endif
