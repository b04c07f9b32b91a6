// The sequences are cut up from the top, in the manner of an inductive miner: into alternatives,
// else into steps, else into the trips of a loop, and then each part again. Positions are cut, not
// call sites, so a site that is used in several places gets a node in each. Every level takes time
// in proportion to its events.
#include "learn/shape.h"

#include "learn/store.h"

#include <stdlib.h>
#include <string.h>

enum {
  MAX_DEPTH = 40,
  MAX_CLASSES = 64,
  MAX_RETRIES = 3,
  EFFORT_AN_EVENT = 20,
  LEAST_EFFORT = 1 << 25
};

struct miner {
  struct recording *recording;
  uint16_t *labels;
  long calls_left;  // once it is negative, the result is of no use
  int retries;      // that the spans in hand are within
  long effort_left; // events that retries may yet survey, which keeps the time linear
};

// What the symbols of some spans do there. Their labels are the order of first appearance.
struct survey {
  size_t count;
  uint16_t labels[MAX_SYMBOLS]; // plus one
  bool starts[MAX_LABELS], ends[MAX_LABELS], repeats[MAX_LABELS];
  size_t occurrences[MAX_LABELS];
  bool has_empty, has_repeats;
};

// Where a trip ends.
enum boundary { BEFORE_START, AFTER_END, END_THEN_START, BOUNDARIES };

struct spans shape_spans(size_t count) {
  return (struct spans){store_allocate(count, sizeof(struct span)), count};
}

struct node *shape_node(enum node_kind kind, struct spans spans) {
  struct node *node = store_allocate(1, sizeof *node);
  node->kind = kind;
  node->visits = store_allocate(1, sizeof *node->visits);
  node->visits->spans = spans;
  if (kind == NODE_LOOP || kind == NODE_BRANCH)
    node->visits->choices = store_allocate(spans.count, sizeof(uint32_t));
  return node;
}

struct node *shape_call(const struct symbol *symbol, struct spans spans) {
  struct node *node = shape_node(NODE_CALL, spans);
  node->name = symbol->name;
  node->site = symbol->site;
  node->detail = symbol->detail;
  node->event = log_kind_names[symbol->kind];
  return node;
}

static size_t label_at(const struct miner *miner, const struct survey *survey, size_t at) {
  return survey->labels[miner->recording->events[at].symbol] - 1;
}

// Also writes each event's label. Returns false where there are too many.
static bool take_survey(struct miner *miner, struct spans spans, struct survey *survey) {
  size_t last_spans[MAX_LABELS] = {0};
  for (size_t i = 0; i < spans.count; i++) {
    struct span span = spans.items[i];
    survey->has_empty |= span.begin == span.end;
    miner->effort_left -= miner->retries ? span.end - span.begin : 0;
    for (size_t at = span.begin; at < span.end; at++) {
      uint16_t *known = &survey->labels[miner->recording->events[at].symbol];
      if (!*known && survey->count == MAX_LABELS)
        return false;
      *known = *known ? *known : ++survey->count;
      size_t label = miner->labels[at] = *known - 1;
      survey->starts[label] |= at == span.begin;
      survey->ends[label] |= at + 1 == span.end;
      survey->repeats[label] |= last_spans[label] == i + 1;
      survey->has_repeats |= survey->repeats[label];
      survey->occurrences[label]++;
      last_spans[label] = i + 1;
    }
  }
  return true;
}

static struct node *mine(struct miner *miner, struct spans spans, int depth);

// The label of a span's first event chooses its arm. Empty spans take one more.
static struct node *make_branch(struct miner *miner, struct spans spans, const uint16_t *parts,
                                size_t part_count, int depth) {
  struct node *branch = shape_node(NODE_BRANCH, spans);
  uint32_t *choices = branch->visits->choices;
  size_t *sizes = must_allocate(part_count + 1, sizeof *sizes);
  for (size_t i = 0; i < spans.count; i++) {
    struct span span = spans.items[i];
    choices[i] = span.begin < span.end ? parts[miner->labels[span.begin]] : part_count;
    sizes[choices[i]]++;
  }
  struct node **link = &branch->body;
  for (size_t arm = 0; arm <= part_count && sizes[arm]; arm++) {
    struct spans taken = shape_spans(sizes[arm]);
    for (size_t i = 0, count = 0; i < spans.count; i++)
      if (choices[i] == arm)
        taken.items[count++] = spans.items[i];
    *link = shape_node(NODE_ARM, taken);
    (*link)->body = mine(miner, taken, depth + 1);
    link = &(*link)->next;
  }
  free(sizes);
  return branch;
}

static struct node *make_steps(struct miner *miner, struct spans spans, const uint16_t *parts,
                               size_t part_count, int depth) {
  struct node *first = NULL;
  struct node **link = &first;
  struct spans previous = {0};
  for (size_t step = 0; step < part_count; step++) {
    struct spans part = shape_spans(spans.count);
    for (size_t i = 0; i < spans.count; i++) {
      uint32_t begin = step ? previous.items[i].end : spans.items[i].begin;
      uint32_t end = begin;
      while (end < spans.items[i].end && parts[miner->labels[end]] == step)
        end++;
      part.items[i] = (struct span){begin, end};
    }
    for (*link = mine(miner, part, depth + 1); *link;)
      link = &(*link)->next;
    previous = part;
  }
  return first;
}

static struct node *try_cuts(struct miner *miner, struct spans spans, size_t label_count,
                             bool has_empty, int depth) {
  uint16_t parts[MAX_LABELS];
  size_t count = cut_into_choices(spans, miner->labels, label_count, parts);
  if (count > 1 || has_empty)
    return make_branch(miner, spans, parts, count, depth);
  count = cut_into_steps(spans, miner->labels, label_count, parts);
  return count > 1 ? make_steps(miner, spans, parts, count, depth) : NULL;
}

static uint32_t end_of_trip(const struct miner *miner, const struct survey *survey,
                            enum boundary boundary, struct span rest) {
  uint32_t at = rest.begin + 1;
  for (; at < rest.end; at++)
    if ((boundary == BEFORE_START || survey->ends[label_at(miner, survey, at - 1)]) &&
        (boundary == AFTER_END || survey->starts[label_at(miner, survey, at)]))
      break;
  return at;
}

struct classes {
  uint64_t sets[MAX_CLASSES];
  size_t count;
};

// MAX_CLASSES if it is new and there is no room.
static size_t class_of(struct classes *classes, uint64_t set, bool may_add) {
  size_t class = 0;
  while (class < classes->count && classes->sets[class] != set)
    class ++;
  if (class == classes->count && class < MAX_CLASSES && may_add)
    classes->sets[classes->count++] = set;
  return class;
}

// A hash of the calls that a trip has. `marks` says where each label's last trip ended.
static uint64_t set_of(const struct miner *miner, const struct survey *survey, struct span trip,
                       uint32_t *marks) {
  uint64_t set = 0;
  for (size_t at = trip.begin; at < trip.end; at++) {
    size_t label = label_at(miner, survey, at);
    uint64_t bits = (label + 1) * 0x9e3779b97f4a7c15;
    set += marks[label] == trip.end ? 0 : (bits ^ (bits >> 31)) * bits;
    marks[label] = trip.end;
  }
  return set;
}

static struct classes find_middle_trips(const struct miner *miner, const struct survey *survey,
                                        struct spans spans, enum boundary boundary) {
  struct classes middles = {0};
  uint32_t marks[MAX_LABELS] = {0};
  for (const struct span *span = spans.items; span < spans.items + spans.count; span++)
    for (struct span trip = {span->begin, 0}; trip.begin < span->end; trip.begin = trip.end) {
      trip.end = end_of_trip(miner, survey, boundary, (struct span){trip.begin, span->end});
      if (trip.begin > span->begin && trip.end < span->end)
        class_of(&middles, set_of(miner, survey, trip, marks), true);
    }
  return middles;
}

// Labels each event by the set of calls in its trip. Where those sets come in an order, this is not
// one loop: it is two that share a helper, or a loop with a prologue or an epilogue that does. A
// prologue is told from an epilogue with the same calls, unless a trip between has them too.
static size_t label_by_trip(struct miner *miner, const struct survey *survey, struct spans spans,
                            enum boundary boundary) {
  struct classes middles = find_middle_trips(miner, survey, spans, boundary);
  struct classes classes = {0};
  uint32_t marks[MAX_LABELS] = {0};
  for (const struct span *span = spans.items; span < spans.items + spans.count; span++)
    for (struct span trip = {span->begin, 0}; trip.begin < span->end; trip.begin = trip.end) {
      trip.end = end_of_trip(miner, survey, boundary, (struct span){trip.begin, span->end});
      uint64_t set = set_of(miner, survey, trip, marks);
      bool is_prologue = trip.begin == span->begin && middles.count &&
                         class_of(&middles, set, false) == middles.count;
      size_t class = class_of(&classes, set + is_prologue, true);
      if (class == MAX_CLASSES)
        return 0;
      for (size_t at = trip.begin; at < trip.end; at++)
        miner->labels[at] = class;
    }
  return classes.count;
}

// A call that each span makes exactly once, or the number of labels if there is none.
static size_t find_landmark(const struct miner *miner, const struct survey *survey,
                            struct spans spans, bool between_trips) {
  struct span span = spans.items[0];
  for (size_t at = span.begin + 1; at + 1 < span.end; at++) {
    size_t label = label_at(miner, survey, at);
    if (!survey->repeats[label] && survey->occurrences[label] == spans.count &&
        (!between_trips || survey->ends[label_at(miner, survey, at - 1)] ||
         survey->starts[label_at(miner, survey, at + 1)]))
      return label;
  }
  return survey->count;
}

// A landmark is in no loop, so it divides the spans. One in the middle of a trip is tried only
// after the trips themselves, since a cut there would turn the loop about.
static struct node *try_landmark(struct miner *miner, const struct survey *survey,
                                 struct spans spans, bool between_trips, int depth) {
  size_t landmark = find_landmark(miner, survey, spans, between_trips);
  if (landmark == survey->count)
    return NULL;
  for (size_t i = 0; i < spans.count; i++) {
    uint16_t side = 0;
    for (size_t at = spans.items[i].begin; at < spans.items[i].end; at++) {
      bool is_landmark = label_at(miner, survey, at) == landmark;
      miner->labels[at] = is_landmark ? 1 : side;
      side = is_landmark ? 2 : side;
    }
  }
  return make_steps(miner, spans, (const uint16_t[]){0, 1, 2}, 3, depth);
}

static struct node *try_loop(struct miner *miner, const struct survey *survey, struct spans spans,
                             enum boundary boundary, int depth) {
  struct node *loop = shape_node(NODE_LOOP, spans);
  struct spans trips = {0};
  for (size_t i = 0; i < spans.count; i++)
    for (struct span rest = spans.items[i]; rest.begin < rest.end; loop->visits->choices[i]++) {
      uint32_t end = end_of_trip(miner, survey, boundary, rest);
      trips.items = must_extend(trips.items, trips.count, sizeof *trips.items);
      trips.items[trips.count++] = (struct span){rest.begin, end};
      rest.begin = end;
    }
  store_adopt(trips.items);
  if (trips.count <= spans.count)
    return NULL;
  loop->body = mine(miner, trips, depth + 1);
  return loop;
}

// For the same calls in different orders.
static struct node *branch_by_first(struct miner *miner, const struct survey *survey,
                                    struct spans spans, int depth) {
  uint16_t parts[MAX_LABELS] = {0};
  size_t count = 0;
  for (size_t label = 0; label < survey->count; label++)
    parts[label] = survey->starts[label] ? count++ : 0;
  for (size_t i = 0; i < spans.count; i++)
    miner->labels[spans.items[i].begin] = label_at(miner, survey, spans.items[i].begin);
  return make_branch(miner, spans, parts, count, depth);
}

static struct node *mine_cycle(struct miner *miner, const struct survey *survey, struct spans spans,
                               int depth) {
  struct node *nodes = try_landmark(miner, survey, spans, true, depth);
  for (int boundary = 0; !nodes && boundary < BOUNDARIES; boundary++) {
    size_t classes = label_by_trip(miner, survey, spans, boundary);
    nodes = classes > 1 ? try_cuts(miner, spans, classes, false, depth) : NULL;
  }
  if (!nodes)
    nodes = try_landmark(miner, survey, spans, false, depth);
  if (!nodes)
    nodes = try_loop(miner, survey, spans, END_THEN_START, depth);
  if (!nodes)
    nodes = try_loop(miner, survey, spans, BEFORE_START, depth);
  return nodes ? nodes : branch_by_first(miner, survey, spans, depth);
}

static size_t count_nodes(const struct node *node, const struct symbol *symbol) {
  size_t count = 0;
  for (; node; node = node->next)
    count += count_nodes(node->body, symbol) +
             (node->name == symbol->name && node->site == symbol->site);
  return count;
}

// The call that every span starts with, or ends with; or null.
static const struct symbol *edge_of(const struct miner *miner, struct spans spans, bool is_last) {
  const struct symbol *edge = NULL;
  for (const struct span *span = spans.items; span < spans.items + spans.count; span++) {
    const struct event *event = &miner->recording->events[is_last ? span->end - 1 : span->begin];
    if (edge && edge != &miner->recording->symbols[event->symbol])
      return NULL;
    edge = &miner->recording->symbols[event->symbol];
  }
  return edge;
}

static struct node *peel(struct miner *miner, struct spans spans, bool is_last, int depth) {
  for (const struct span *span = spans.items; span < spans.items + spans.count; span++)
    for (size_t at = span->begin; at < span->end; at++)
      miner->labels[at] = is_last ? at + 1 == span->end : at > span->begin;
  return make_steps(miner, spans, (const uint16_t[]){0, 1}, 2, depth);
}

// Cuts as if a helper were part of the call before it, or else of the one after it.
static struct node *overlook(struct miner *miner, const struct survey *survey, struct spans spans,
                             size_t helper, int depth) {
  for (const struct span *span = spans.items; span < spans.items + spans.count; span++) {
    size_t label = helper;
    for (size_t at = span->begin; at < span->end && label == helper; at++)
      label = label_at(miner, survey, at);
    if (label == helper)
      return NULL;
    for (size_t at = span->begin; at < span->end; at++) {
      label = label_at(miner, survey, at) == helper ? label : label_at(miner, survey, at);
      miner->labels[at] = label - (label > helper);
    }
    miner->effort_left -= span->end - span->begin;
  }
  return try_cuts(miner, spans, survey->count - 1, false, depth);
}

// The best tree so far, the calls that it left, and its memory.
struct champion {
  struct node *nodes;
  long calls_left;
  size_t from_mark, to_mark;
};

// `other` was made after the champion. The loser is freed.
static void challenge(const struct miner *miner, struct champion *best, struct node *other) {
  if (other && miner->calls_left >= 0 &&
      (best->calls_left < 0 || shape_cost(other) < shape_cost(best->nodes))) {
    store_drop(best->from_mark, best->to_mark);
    *best = (struct champion){other, miner->calls_left, best->from_mark, store_mark()};
  } else {
    store_drop(best->to_mark, store_mark());
  }
}

// A helper joins loops that are apart, and one that is called in a loop and just before or after it
// seems to start or end its trips. So for each call that has several nodes, the tree is also made
// with that call set apart at either edge, and overlooked. The smallest tree is kept.
static struct node *mine_smallest_cycle(struct miner *miner, const struct survey *survey,
                                        struct spans spans, int depth) {
  enum { PEEL_FIRST, PEEL_LAST, OVERLOOK, WAYS };
  long calls_before = miner->calls_left;
  size_t mark = store_mark();
  struct node *first = mine_cycle(miner, survey, spans, depth);
  if (miner->retries == MAX_RETRIES || survey->count > MAX_CLASSES)
    return first;
  struct champion best = {first, miner->calls_left, mark, store_mark()};
  miner->retries++;
  for (int boundary = 0; boundary < BOUNDARIES && miner->effort_left > 0; boundary++) {
    if (best.calls_left >= 0 && shape_cost(best.nodes) <= survey->count + 1)
      break;
    miner->calls_left = calls_before;
    challenge(miner, &best, try_loop(miner, survey, spans, boundary, depth));
  }
  for (size_t i = 0; i < WAYS * miner->recording->symbol_count && miner->effort_left > 0; i++) {
    size_t way = i / miner->recording->symbol_count;
    size_t number = i % miner->recording->symbol_count;
    const struct symbol *helper = &miner->recording->symbols[number];
    if (!survey->labels[number] || (best.calls_left >= 0 && count_nodes(best.nodes, helper) < 2) ||
        (way != OVERLOOK && helper != edge_of(miner, spans, way == PEEL_LAST)))
      continue;
    miner->calls_left = calls_before;
    struct node *nodes = way == OVERLOOK
                             ? overlook(miner, survey, spans, survey->labels[number] - 1, depth)
                             : peel(miner, spans, way == PEEL_LAST, depth);
    challenge(miner, &best, nodes);
  }
  miner->retries--;
  miner->calls_left = best.calls_left;
  return best.nodes;
}

static struct node *mine_surveyed(struct miner *miner, const struct survey *survey,
                                  struct spans spans, int depth) {
  const struct recording *recording = miner->recording;
  if (survey->count == 1 && !survey->has_empty && !survey->has_repeats) {
    miner->calls_left--;
    return shape_call(&recording->symbols[recording->events[spans.items[0].begin].symbol], spans);
  }
  struct node *nodes = try_cuts(miner, spans, survey->count, survey->has_empty, depth);
  if (nodes)
    return nodes;
  return survey->has_repeats ? mine_smallest_cycle(miner, survey, spans, depth)
                             : branch_by_first(miner, survey, spans, depth);
}

static struct node *mine(struct miner *miner, struct spans spans, int depth) {
  struct survey *survey = must_allocate(1, sizeof *survey);
  struct node *nodes = NULL;
  if (miner->calls_left < 0 || depth > MAX_DEPTH || !take_survey(miner, spans, survey))
    miner->calls_left = -1;
  if (!depth && miner->calls_left >= 0) // a tree much larger than its calls is a list of accidents
    miner->calls_left = 12 + (3 * (long)survey->count);
  if (miner->calls_left >= 0 && survey->count)
    nodes = mine_surveyed(miner, survey, spans, depth);
  free(survey);
  return nodes;
}

struct node *shape_in_order(struct recording *recording, struct spans spans, uint16_t *labels) {
  struct miner miner = {.recording = recording, .labels = labels, .effort_left = LEAST_EFFORT};
  for (size_t i = 0; i < spans.count; i++)
    miner.effort_left += (long)EFFORT_AN_EVENT * (spans.items[i].end - spans.items[i].begin);
  struct node *nodes = mine(&miner, spans, 0);
  return miner.calls_left < 0 ? shape_unordered(recording, spans) : nodes;
}
