// The call tree of the code, whose nodes are the tokens. It is shared by all threads and never
// shrinks, so a token can pass between threads. It knows nothing of regions or invocations: row.h
// adds those when a sample is billed. Every function is signal-safe and lock-free.
#ifndef PROF_CALL_TREE_H
#define PROF_CALL_TREE_H

#include <stdbool.h>

#include "label.h"

enum { TREE_MOST_NODES = 1 << 18, TREE_MOST_DEPTH = 256 };

struct node {
  struct prof_node_head head;
  const struct label *label;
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
  return &node->head.slots[(identity >> 32) % PROF_NODE_SLOTS];
}

// Null unless the edge exists.
static inline struct node *tree_find(const struct node *parent, uint64_t identity) {
  const struct edge *edge = registry_find(KEY(parent, identity, TAG_EDGE));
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
