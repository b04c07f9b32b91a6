// Several trees give the same sequences. One whose trips are cut in the wrong place may have the
// fewest nodes, but it must then branch on the trip's number to make up for it, and such a guard
// seldom holds for other sizes. So a choice that changes from trip to trip costs more than nodes.
#include "learn/shape.h"

#include "support/failure.h"

#include <stdlib.h>

enum { CHANGING_CHOICE_COST = 100 };

// `owners` has, for each visit, the outermost visit that it is part of.
static size_t list_cost(const struct node *node, const uint32_t *owners);

static bool changes(const struct visits *visits, const uint32_t *owners) {
  for (size_t i = 1; i < visits->spans.count; i++)
    if (owners[i] == owners[i - 1] && visits->choices[i] != visits->choices[i - 1])
      return true;
  return false;
}

// `inner` is a loop's body, or the arm with this number.
static size_t inner_cost(const struct node *node, const struct node *inner, size_t arm,
                         const uint32_t *owners) {
  const struct visits *visits = node->visits;
  bool is_loop = node->kind == NODE_LOOP;
  uint32_t *inner_owners = must_allocate(inner->visits->spans.count, sizeof *inner_owners);
  for (size_t i = 0, count = 0; i < visits->spans.count; i++)
    for (size_t left = is_loop ? visits->choices[i] : visits->choices[i] == arm; left; left--)
      inner_owners[count++] = owners[i];
  size_t cost = is_loop ? list_cost(inner, inner_owners) : 1 + list_cost(inner->body, inner_owners);
  free(inner_owners);
  return cost;
}

static size_t list_cost(const struct node *node, const uint32_t *owners) {
  size_t cost = 0;
  for (; node; node = node->next) {
    cost += 1 + (node->body && changes(node->visits, owners) ? CHANGING_CHOICE_COST : 0);
    size_t arm = 0;
    for (const struct node *inner = node->body; inner;
         inner = node->kind == NODE_BRANCH ? inner->next : NULL)
      cost += inner_cost(node, inner, arm++, owners);
  }
  return cost;
}

size_t shape_cost(const struct node *first) {
  size_t count = first->visits->spans.count;
  uint32_t *owners = must_allocate(count, sizeof *owners);
  for (size_t i = 0; i < count; i++)
    owners[i] = i;
  size_t cost = list_cost(first, owners);
  free(owners);
  return cost;
}
