// Chooses the lines that a table shows of a pipeline, and their order.
#ifndef PROF_VIEW_H
#define PROF_VIEW_H

#include "model/profile.h"

// What stands between the rows of a chain, and between its ends if those are all that fit. The ends
// should fit in so many columns, with their indent.
#define VIEW_LINK " > "
#define VIEW_LONG_LINK " > ... > "
enum { VIEW_CHAIN_COLUMNS = 49 };

enum view_order { VIEW_NATURAL, VIEW_BY_TOTAL, VIEW_BY_SELF, VIEW_BY_NAME };

struct view_limits {
  double min_share; // of the wall time; smaller rows fold
  size_t max_rows;  // at least 1; the largest stay
  uint32_t max_depth;
  enum view_order order; // naturally, a tree is by total time and a flat list by self time
  size_t max_lines;      // if not 0, a longer tree is shortened towards so many lines
  bool joins_chains;     // callers with next to no time of their own share their one callee's line
  const char *glob;      // if not null, a flat list has just the names that match
};

struct view_line {
  const struct profile_row *row;  // for its name, kind and source; null where rows are folded
  const struct profile_row *head; // of a chain of callers that ends in `row`; otherwise null
  size_t folded;                  // how many
  uint32_t depth;
  bool is_partial; // its total may be short, so that orders the lines but is not shown
  uint64_t total_ns, self_ns;
  uint64_t share_ns;               // the one of the two that its share describes
  uint64_t thread_ns;              // the same time, not split among threads
  uint64_t watched_ns, running_ns; // of its self time
};

// Borrows from its pipeline. The caller frees `lines`.
struct view {
  struct view_line *lines;
  size_t count;
  bool is_beside; // its times are thread time, and no share of the wall time
};

// Both return false without memory. Rows with no time at all are left out.
bool view_tree(const struct profile_pipeline *pipeline, const struct view_limits *limits,
               struct view *view);
bool view_flat(const struct profile_pipeline *pipeline, const struct view_limits *limits,
               struct view *view);

// A pipeline whose times are the thread time of the work beside the owner, to make a view of. It
// has no rows if there is none. The caller frees the rows, which borrow their texts. False without
// memory.
bool view_beside(const struct profile_pipeline *pipeline, struct profile_pipeline *beside);

bool view_has_partial(const struct view *view);

// Whether a glob matches a text; and a row's name or its label.
bool view_matches_text(const char *glob, const char *text);
bool view_matches(const char *glob, const struct profile_row *row);

#endif
