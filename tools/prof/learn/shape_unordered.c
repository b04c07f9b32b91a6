// For calls that follow no order, which are only counted.
#include "learn/shape.h"

#include "learn/store.h"

#include <stdlib.h>

// Events have their values in the order of the log, which breaks ties.
static int compare_events(const void *first, const void *second) {
  const struct event *a = first;
  const struct event *b = second;
  if (a->symbol != b->symbol)
    return a->symbol < b->symbol ? -1 : 1;
  return (a->arguments > b->arguments) - (a->arguments < b->arguments);
}

// Turns a loop of at most one trip into a branch.
static struct node *make_optional(struct node *loop) {
  struct visits *visits = loop->visits;
  struct spans taken = loop->body->visits->spans;
  struct node *branch = shape_node(NODE_BRANCH, visits->spans);
  for (size_t i = 0; i < visits->spans.count; i++)
    branch->visits->choices[i] = !visits->choices[i];
  branch->body = shape_node(NODE_ARM, taken);
  branch->body->body = loop->body;
  branch->body->next = shape_node(NODE_ARM, shape_spans(visits->spans.count - taken.count));
  return branch;
}

// Takes a symbol's events from the front of each of `rests`.
static struct node *count_symbol(const struct recording *recording, struct spans rests,
                                 size_t symbol, size_t occurrences) {
  struct node *loop = shape_node(NODE_LOOP, shape_spans(rests.count));
  struct spans calls = shape_spans(occurrences);
  bool repeats = false;
  for (size_t i = 0, count = 0; i < rests.count; i++) {
    struct span *rest = &rests.items[i];
    uint32_t begin = rest->begin;
    for (; rest->begin < rest->end && recording->events[rest->begin].symbol == symbol;
         rest->begin++)
      calls.items[count++] = (struct span){rest->begin, rest->begin + 1};
    loop->visits->spans.items[i] = (struct span){begin, rest->begin};
    loop->visits->choices[i] = rest->begin - begin;
    repeats |= rest->begin - begin > 1;
  }
  loop->is_unordered = true;
  loop->body = shape_call(&recording->symbols[symbol], calls);
  if (repeats)
    return loop;
  return occurrences == rests.count ? loop->body : make_optional(loop);
}

struct node *shape_unordered(struct recording *recording, struct spans spans) {
  size_t *occurrences = must_allocate(recording->symbol_count, sizeof *occurrences);
  struct spans rests = shape_spans(spans.count);
  for (size_t i = 0; i < spans.count; i++) {
    struct span span = rests.items[i] = spans.items[i];
    qsort(recording->events + span.begin, span.end - span.begin, sizeof(struct event),
          compare_events);
    for (size_t at = span.begin; at < span.end; at++)
      occurrences[recording->events[at].symbol]++;
  }
  struct node *first = NULL;
  struct node **link = &first;
  for (size_t symbol = 0; symbol < recording->symbol_count; symbol++)
    if (occurrences[symbol]) {
      *link = count_symbol(recording, rests, symbol, occurrences[symbol]);
      link = &(*link)->next;
    }
  free(occurrences);
  return first;
}
