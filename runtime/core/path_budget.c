#include "core/path_budget.h"

#include "base/arena.h"
#include "base/warning.h"

// The table is indexed by address, so its pages are touched only as the tree grows. Two nodes may
// share a place, which only gives one its row sooner.
enum { NODE_BYTES = 128, PLACES = 1 << 21 };
static_assert(sizeof(struct node) >= NODE_BYTES, "neighbours have places of their own");

static uint8_t *place_of(const struct path_budget *budget, const struct node *token) {
  return &ACQUIRE(budget->work)[(uintptr_t)token / NODE_BYTES % PLACES];
}

static bool has_row(const struct path_budget *budget, const struct node *token) {
  return LOAD(*place_of(budget, token)) == PATH_BUDGET_PRICE;
}

static bool has_table(struct path_budget *budget) {
  uint8_t *table = ACQUIRE(budget->work);
  uint8_t *fresh = table ? NULL : platform_map(PLACES);
  if (fresh && !COMPARE_SWAP(budget->work, table, fresh))
    platform_unmap(fresh, PLACES);
  return table || fresh;
}

bool path_budget_credit(struct path_budget *budget, const struct node *token, uint64_t work) {
  if (!has_table(budget))
    return true;
  uint8_t *place = place_of(budget, token);
  uint8_t done = LOAD(*place);
  if (done == PATH_BUDGET_PRICE)
    return true;
  if (LOAD(budget->free_paths_taken) < PATH_BUDGET_FREE) {
    FETCH_ADD(budget->free_paths_taken, 1);
  } else if (work < (uint64_t)(PATH_BUDGET_PRICE - done)) {
    if (work)
      COMPARE_SWAP(*place, done, (uint8_t)(done + work)); // losing a race only delays the row
    return false;
  }
  for (; token && !has_row(budget, token); token = node_parent(token)) // its callers have rows too
    STORE(*place_of(budget, token), PATH_BUDGET_PRICE);
  return true;
}

// Above where the invocation, a region or a task began, a token would stand for another row.
void path_budget_redirect(const struct path_budget *budget, const struct count_set *set,
                          struct subject *subject) {
  struct node *anchor = subject->context ? subject->context->anchor : count_set_anchor(set);
  struct node *top = tree_common_ancestor(subject->token, anchor);
  if (subject->token == top)
    return;
  warning_raise(WARNING_COUNTED_PATHS, NULL);
  subject->nested = &label_other_calls;
  while (subject->token != top && !has_row(budget, subject->token))
    subject->token = node_parent(subject->token);
}
