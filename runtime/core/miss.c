// The slow path of a token: the parent's slots did not hold the child, or an entry is to be
// counted. Built to use general registers only, since miss_entry calls miss_known before it saves
// any others.
#include "core/gate.h"
#include "core/thread_group.h"

static_assert(offsetof(struct node, spare) == MISS_SPARE_OFFSET, "miss_entry reads it");
static_assert(offsetof(struct this_thread, misses) == MISS_COUNT_OFFSET, "miss_entry counts there");
static_assert(offsetof(struct this_thread, entries_left) == MISS_ENTRIES_OFFSET, "and there");

bool miss_known(struct miss *miss);
void miss_unknown(struct miss *miss);

// Children compete for slots. Giving a slot to the one that missed, now and then, lets the frequent
// ones hold theirs most of the time. Writing so seldom keeps threads from fighting over a cache
// line.
static struct node *known_child(struct node *parent, const struct prof_site *site) {
  const struct edge *edge = tree_find_edge(parent, site_identity(site));
  if (edge && (int32_t)--this_thread.misses < 0) {
    this_thread.misses = MISS_PERIOD - 1;
    edge_take_slot(edge);
    if (LOAD(parent->spare) != edge->to)
      RELEASE(parent->spare, edge->to);
  }
  return edge ? edge->to : NULL;
}

static void take_token(struct miss *miss, const struct prof_leaf *leaf, struct node *parent,
                       struct node *child) {
  STORE(*leaf_word(), leaf->id);
  RELEASE(this_thread.token, child);
  *miss = (struct miss){parent, .child = child};
}

static bool enter_known(struct miss *miss) {
  struct node *parent = this_thread.token;
  struct node *child = known_child(parent, leaf_site(miss->leaf));
  if (!child || (this_thread.entries_left < 0 && !gate_count_quickly(miss->leaf, parent)))
    return false;
  take_token(miss, miss->leaf, parent, child);
  return true;
}

bool miss_known(struct miss *miss) {
  if (!miss->parent)
    return enter_known(miss);
  struct node *child = (uintptr_t)miss->parent % 2 ? NULL : known_child(miss->parent, miss->site);
  bool is_served = child != NULL;
  if (child)
    miss->child = child;
  else
    NOTIFY(quick_miss, miss, &is_served);
  return is_served;
}

static void serve(struct miss *miss) {
  bool is_first = miss->parent == &tree_nowhere;
  if (is_first) {
    thread_register();
    miss->parent = &tree_root;
  }
  bool is_served = false;
  NOTIFY(slow_miss, miss, &is_served);
  if (is_served)
    return;
  miss->child = tree_child_at(miss->parent, miss->site);
  if (is_first && this_thread.record)
    thread_group_count_start(this_thread.record, miss->child);
}

void miss_unknown(struct miss *miss) {
  uint32_t word = LOAD(*leaf_word());
  STORE(*leaf_word(), LEAF_PROFILER);
  const struct prof_leaf *leaf = miss->parent ? NULL : miss->leaf;
  if (leaf)
    *miss = (struct miss){this_thread.token, .site = leaf_site(leaf)};
  serve(miss);
  if (leaf && this_thread.entries_left < 0)
    gate_count(leaf, miss->parent);
  if (leaf)
    take_token(miss, leaf, miss->parent, miss->child);
  else
    STORE(*leaf_word(), word);
}
