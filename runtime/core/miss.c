// The slow path of a token: the parent's slots did not hold the child. Built to use general
// registers only, since miss_entry calls miss_known before it saves any others.
#include "core/thread.h"
#include "core/thread_group.h"

static_assert(offsetof(struct node, spare) == MISS_SPARE_OFFSET, "miss_entry reads it");
static_assert(offsetof(struct this_thread, misses) == MISS_COUNT_OFFSET, "miss_entry counts there");

bool miss_known(struct miss *miss);
void miss_unknown(struct miss *miss);

// Children compete for slots, or the edge is being watched. Giving a slot to the one that missed,
// now and then, lets the frequent ones hold theirs most of the time. Writing so seldom keeps
// threads from fighting over a cache line.
bool miss_known(struct miss *miss) {
  struct edge *edge = tree_find_edge(miss->parent, site_identity(miss->site));
  if (!edge) {
    bool is_served = false;
    NOTIFY(quick_miss, miss, &is_served);
    return is_served;
  }
  miss->child = edge->to;
  if ((int32_t)--this_thread.misses >= 0)
    return true;
  this_thread.misses = MISS_PERIOD - 1;
  if (LOAD(edge->is_watched))
    FETCH_ADD(edge->sampled_misses, 1);
  else
    edge_take_slot(edge);
  if (LOAD(miss->parent->spare) != edge->to)
    RELEASE(miss->parent->spare, edge->to);
  return true;
}

void miss_unknown(struct miss *miss) {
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
