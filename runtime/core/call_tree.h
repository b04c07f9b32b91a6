// The call tree of the code, whose nodes are the tokens. It is shared by all threads and never
// shrinks, so a token can pass between threads. It knows nothing of regions or invocations: row.h
// adds those when a sample is billed. Every function is signal-safe and lock-free.
#ifndef PROF_CALL_TREE_H
#define PROF_CALL_TREE_H

#include <stdbool.h>

#include "core/label.h"
#include "core/miss.h"

enum { TREE_MOST_NODES = 1 << 18, TREE_MOST_DEPTH = 256 };

struct node {
  struct prof_node_head head;
  const struct label *label;
  struct node *spare; // a child that keeps missing, which miss_entry finds quickly; never null

  // Nodes on the path from the root to this one, itself included. Each may be null.
  struct node *start;  // names the thread: its first function that is not the C++ library's, or the
                       // innermost task that a library runs
  struct node *spin;   // the outermost function of `wait=`, unless a task or worker runs inside it
  struct node *worker; // the outermost function of `worker=`
  bool has_own_start;  // `start` is the program's own, and no stopgap
};

// Where a site leads from a node: to a child or, on recursion, back to an ancestor.
struct edge {
  struct entry entry;
  struct node *to;
};

// The token of a thread outside all instrumented code.
extern struct node tree_root __attribute__((visibility("hidden")));

// The token of a thread that the runtime has not met, and the content of an empty slot. Its own
// slots stay empty, so a thread's first token is a miss.
extern struct node tree_nowhere __attribute__((visibility("hidden")));

static inline struct node *node_parent(const struct node *node) {
  return (struct node *)node->head.parent;
}

static inline struct prof_node_head **node_slot(struct node *node, uint64_t identity) {
  return &node->head.slots[prof_first_slot(identity)];
}

static inline struct node *edge_parent(const struct edge *edge) {
  return (struct node *)(uintptr_t)edge->entry.key.first; // NOLINT(performance-no-int-to-ptr)
}

// Puts the child in its first slot. One that had that as its own first moves to its second.
static inline void edge_take_slot(const struct edge *edge) {
  struct prof_node_head **slots = edge_parent(edge)->head.slots;
  unsigned first = prof_first_slot(edge->entry.key.second);
  struct node *holder = (struct node *)ACQUIRE(slots[first]);
  if (holder != &tree_nowhere && holder != edge->to &&
      prof_first_slot(holder->label->identity) == first)
    RELEASE(slots[prof_second_slot(holder->label->identity)], &holder->head);
  RELEASE(slots[first], &edge->to->head);
}

// Null unless it exists.
static inline struct edge *tree_find_edge(const struct node *parent, uint64_t identity) {
  return registry_find(KEY(parent, identity, TAG_EDGE));
}

static inline struct node *tree_find(const struct node *parent, uint64_t identity) {
  const struct edge *edge = tree_find_edge(parent, identity);
  return edge ? edge->to : NULL;
}

// Never null: past a limit the answer is (other calls), and without memory it is the parent.
struct node *tree_child(struct node *parent, const struct label *label);
struct node *tree_child_at(struct node *parent, const struct prof_site *site);

// The row for a task or loop that starts at `parent`, named after the nearest function.
struct node *tree_child_in_role(struct node *parent, enum label_role role);

// The caller of a join or an idle wait; any other node itself.
static inline struct node *tree_outside_wait(struct node *node) {
  bool is_wait = node->label->kind == PROF_SITE_JOIN || node->label->kind == PROF_SITE_IDLE;
  return is_wait ? node_parent(node) : node;
}

struct node *tree_common_ancestor(struct node *a, struct node *b);

#endif
