// A pipeline's rows, linked so that they can be walked from the top without recursion.
#ifndef PROF_TREE_H
#define PROF_TREE_H

#include "model/profile.h"

enum { TREE_NONE = -1 };

// Goes with the row of the same index.
struct tree_node {
  int32_t first_child, next_sibling;
  uint32_t depth;
  uint64_t total_thread_ns; // with its descendants, but not the work beside the owner
};

// Returns a node for each row, for the caller to free, or null without memory. Siblings keep the
// order of their rows.
struct tree_node *tree_link(const struct profile_pipeline *pipeline);

// The row after `row` when each comes before its children; TREE_NONE after the last.
int32_t tree_next(const struct profile_pipeline *pipeline, const struct tree_node *nodes,
                  int32_t row);

// The thread time of the whole pipeline over its wall time.
double tree_average_threads(const struct profile_pipeline *pipeline);

#endif
