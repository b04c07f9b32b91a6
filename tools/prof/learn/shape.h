// Finds the calls, loops and branches that give some sequences of events.
#ifndef PROF_LEARN_SHAPE_H
#define PROF_LEARN_SHAPE_H

#include "learn/cuts.h"
#include "learn/runs.h"

// The nodes of one list all have a span for each visit to that list, in the same order.
struct visits {
  struct spans spans;
  uint32_t *choices; // for each: a loop's trips, or the arm that a branch took
};

// Each returns a list of nodes without fits, whose calls have no bodies yet. `labels` has room for
// every event. The first falls back on the second where the events follow no order.
struct node *shape_in_order(struct recording *recording, struct spans spans, uint16_t *labels);
// A loop for each call, whatever their order. It sorts the events of each span.
struct node *shape_unordered(struct recording *recording, struct spans spans);

// Of trees for the same spans, the cheapest is the most likely to be the program's.
size_t shape_cost(const struct node *first);

struct spans shape_spans(size_t count);
struct node *shape_node(enum node_kind kind, struct spans spans);
struct node *shape_call(const struct symbol *symbol, struct spans spans);

#endif
