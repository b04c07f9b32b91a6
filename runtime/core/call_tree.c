#include "core/call_tree.h"

#include <stdbool.h>
#include <string.h>

#include "base/arena.h"
#include "base/warning.h"

#define EMPTY_SLOTS {[0 ... PROF_NODE_SLOTS - 1] = &tree_nowhere.head}

struct node tree_nowhere = {
    .head.slots = EMPTY_SLOTS, .label = &label_process, .spare = &tree_nowhere};
struct node tree_root = {
    .head.slots = EMPTY_SLOTS, .label = &label_process, .spare = &tree_nowhere};

enum { MOST_REPEATS = 128, REPEAT_COUNTERS = 4096 };

static uint32_t node_count;

// The nearest call of the same label on the path. A function's is not sought past a pipeline or a
// team, whose rows would otherwise lose what they call.
static struct node *earlier_call(struct node *node, const struct label *label) {
  bool is_boundary = label->kind == PROF_SITE_PIPELINE || label->kind == PROF_SITE_PARALLEL;
  for (; node; node = node_parent(node)) {
    if (node->label == label)
      return node;
    if (!is_boundary &&
        (node->label->kind == PROF_SITE_PIPELINE || node->label->kind == PROF_SITE_PARALLEL))
      break;
  }
  return NULL;
}

// Whether a function between the earlier call and the parent is nowhere else on the path.
static bool would_drop_a_function(struct node *parent, struct node *earlier) {
  for (struct node *between = parent; between != earlier; between = node_parent(between))
    if (!earlier_call(earlier, between->label))
      return true;
  return false;
}

// Recursion folds onto the earlier call, which keeps the tree small. But if sort() calls back into
// the interpreter that called it, a fold would bill the callback outside sort(), whose total must
// be what a stopwatch reads. So a call that would drop a function from the path is repeated
// instead: a > b > a is a new node, and a > b > a > b folds. A visitor of n kinds could then make
// n! paths, so each function has a limited number of repeats. Functions that hash alike share
// theirs. Past that, the functions that a fold drops have no total.
static struct node *fold_target(struct node *parent, const struct label *label) {
  static uint16_t repeats[REPEAT_COUNTERS];
  struct node *earlier = earlier_call(parent, label);
  uint16_t *made = &repeats[(label->identity >> 32) % REPEAT_COUNTERS];
  bool may_repeat = label->kind == PROF_SITE_FUNCTION && label->role == ROLE_OWN;
  if (!earlier || !may_repeat || !would_drop_a_function(parent, earlier))
    return earlier;
  if (LOAD(*made) < MOST_REPEATS) {
    FETCH_ADD(*made, 1);
    return NULL;
  }
  for (struct node *between = parent; between != earlier; between = node_parent(between))
    if (LOAD(between->label->has_gate) && !earlier_call(earlier, between->label))
      STORE(((struct label *)between->label)->is_folded_over, true);
  return earlier;
}

static bool is_library_code(const struct label *label) {
  static const char *const prefixes[] = {"std::", "__gnu_cxx::", "__gthread"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (strncmp(label->name, prefixes[i], strlen(prefixes[i])) == 0)
      return true;
  return !label_is_function(label);
}

static void inherit(struct node *node, const struct node *parent) {
  const struct label *label = node->label;
  bool is_task = label->role == ROLE_TASK;
  bool is_start = is_task || (!parent->has_own_start && !is_library_code(label));
  node->start = is_start || !parent->start ? node : parent->start;
  node->has_own_start = is_start || parent->has_own_start;
  if (!is_task && label->kind != PROF_SITE_WORKER)
    node->spin = parent->spin || label->kind != PROF_SITE_SPIN ? parent->spin : node;
  node->worker = parent->worker || label->kind != PROF_SITE_WORKER ? parent->worker : node;
}

static struct node *new_node(struct node *parent, const struct label *label) {
  struct node *node = arena_allocate(sizeof *node);
  if (!node)
    return NULL;
  node->head.key = (uint32_t)label->identity;
  node->head.depth = parent->head.depth + 1;
  node->head.parent = &parent->head;
  for (int i = 0; i < PROF_NODE_SLOTS; i++)
    node->head.slots[i] = &tree_nowhere.head;
  node->label = label;
  node->spare = &tree_nowhere;
  inherit(node, parent);
  return node;
}

static struct node *add_edge(struct node *parent, const struct label *label) {
  struct edge *edge = arena_allocate(sizeof *edge);
  if (!edge)
    return parent;
  FETCH_ADD(node_count, 1);
  edge->to = fold_target(parent, label);
  if (!edge->to)
    edge->to = new_node(parent, label);
  if (!edge->to)
    return parent;
  const struct edge *first = registry_add(&edge->entry, KEY(parent, label->identity, TAG_EDGE));
  if (first != edge)
    return first->to;
  edge_take_slot(edge);
  return edge->to;
}

// Waits, teams and pipelines decide how time is billed, so they may use twice the room.
static bool has_room(const struct node *parent, const struct label *label) {
  uint32_t share = label->kind == PROF_SITE_FUNCTION || label->kind == PROF_SITE_LIBRARY ? 1 : 2;
  return LOAD(node_count) < share * TREE_MOST_NODES && parent->head.depth < share * TREE_MOST_DEPTH;
}

struct node *tree_child(struct node *parent, const struct label *label) {
  struct node *child = tree_find(parent, label->identity);
  if (child)
    return child;
  if (has_room(parent, label))
    return add_edge(parent, label);
  warning_raise(WARNING_TREE_LIMIT, NULL);
  if (parent->label == &label_other_calls || parent->head.depth >= 2 * TREE_MOST_DEPTH)
    return parent;
  child = tree_find(parent, label_other_calls.identity);
  return child ? child : add_edge(parent, &label_other_calls);
}

struct node *tree_child_at(struct node *parent, const struct prof_site *site) {
  struct prof_node_head *cached = ACQUIRE(*node_slot(parent, site_identity(site)));
  if (cached->key != site->key)
    cached = ACQUIRE(parent->head.slots[prof_second_slot(site_identity(site))]);
  if (cached->key == site->key)
    return (struct node *)cached;
  const struct label *label = label_of_site(site);
  return label ? tree_child(parent, label) : parent;
}

struct node *tree_child_in_role(struct node *parent, enum label_role role) {
  const struct node *function = parent;
  while (function->label->role != ROLE_OWN || !label_is_function(function->label))
    function = node_parent(function);
  const struct label *label = label_in_role(function->label, role);
  return label ? tree_child(parent, label) : parent;
}

struct node *tree_common_ancestor(struct node *a, struct node *b) {
  while (a != b) {
    if (!a->head.depth || !b->head.depth)
      return &tree_root;
    if (a->head.depth > b->head.depth)
      a = node_parent(a);
    else
      b = node_parent(b);
  }
  return a;
}
