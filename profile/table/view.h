// Chooses the lines that a table shows of a pipeline, and their order.
#ifndef PROF_VIEW_H
#define PROF_VIEW_H

#include "model/profile.h"

enum view_order { VIEW_NATURAL, VIEW_BY_TOTAL, VIEW_BY_SELF, VIEW_BY_NAME };

struct view_limits {
  double min_share; // of the wall time; smaller rows fold
  size_t max_rows;  // at least 1; the largest stay
  uint32_t max_depth;
  enum view_order order; // naturally, a tree is by total time and a flat list by self time
  const char *glob;      // if not null, a flat list has just the names that match
};

struct view_line {
  const struct profile_row *row; // for its name, kind and source; null where rows are folded
  size_t folded;                 // how many
  uint32_t depth;
  uint64_t total_ns, self_ns;
  uint64_t share_ns;  // the one of the two that its share describes
  uint64_t thread_ns; // the same time, not split among threads
};

// Borrows from its pipeline. The caller frees `lines`.
struct view {
  struct view_line *lines;
  size_t count;
};

// Both return false without memory. Rows with no time at all are left out.
bool view_tree(const struct profile_pipeline *pipeline, const struct view_limits *limits,
               struct view *view);
bool view_flat(const struct profile_pipeline *pipeline, const struct view_limits *limits,
               struct view *view);

#endif
