#include "table/chains.h"

#include "model/labels.h"
#include "model/threads.h"

#include <stdlib.h>
#include <string.h>

// The callers in a chain, with their other callees, have less than both between them.
static const double SHARE_OF_WALL = 0.005, SHARE_OF_HEAD = 0.05;

struct joining {
  const struct profile_pipeline *pipeline;
  const struct view_line *lines;
  size_t *ends; // for each line, the one after its subtree
  double most_ns;
};

static bool is_negligible(const struct joining *at, uint64_t ns, const struct view_line *head) {
  return (double)ns <= at->most_ns && (double)ns <= SHARE_OF_HEAD * (double)head->total_ns;
}

// The next line, if that is a row and the only child of this one that counts; otherwise null.
// A chain's total reads as that of each of its rows, so a partial row is in none.
static const struct view_line *only_child(const struct joining *at, size_t index) {
  const struct view_line *line = &at->lines[index];
  bool has_child =
      index + 1 < at->ends[index] && line[1].row && !line->is_partial && !line[1].is_partial;
  return has_child && is_negligible(at, line->total_ns - line->self_ns - line[1].total_ns, line)
             ? line + 1
             : NULL;
}

// A function may be left out of a chain's middle. What the program named, or a thread, may head
// one.
static bool can_lead_on(const struct profile_row *row, bool is_head) {
  return row->kind == ROW_FUNCTION ||
         (is_head && (row->kind == ROW_REGION || row->kind == ROW_THREAD));
}

// The last line of the chain that starts at `first` and has reached `start`. Its head has to fit
// beside its end, unless it has no siblings to be told from and is not a thread's job. A call
// into a library says little without its own caller.
static size_t end_of_chain(const struct joining *at, size_t first, size_t start, size_t indent) {
  const struct view_line *head = &at->lines[first];
  bool may_hide_head = head->depth > 1 && only_child(at, first - 1) == head &&
                       head->row->kind == ROW_FUNCTION && head[-1].row->kind != ROW_THREAD &&
                       !threads_is_start(at->pipeline, head[-1].row);
  size_t last = start;
  const struct view_line *next;
  for (size_t index = start; (next = only_child(at, index)); index++) {
    if (!can_lead_on(at->lines[index].row, index == first) || next->row->kind == ROW_THREAD ||
        !is_negligible(at, head->total_ns - next->total_ns, head))
      break;
    size_t width = labels_least_width(head->row) + labels_least_width(next->row) +
                   strlen(index > start ? VIEW_LONG_LINK : VIEW_LINK);
    bool fits = indent + width <= VIEW_CHAIN_COLUMNS;
    bool needs_caller = next->row->kind == ROW_WAIT || next->row->kind == ROW_LIBRARY ||
                        next->row->kind == ROW_PROFILER;
    if (needs_caller ? fits && index == start : fits || may_hide_head)
      last = index + 1;
  }
  return last;
}

// A thread's line stands for its start function too. The root heads no other chain.
// Returns the chain's last line.
static size_t join_from(const struct joining *at, size_t first, struct view_line *line) {
  const struct view_line *child = only_child(at, first);
  size_t start = first + (child && threads_is_start(at->pipeline, child->row));
  size_t last = first ? end_of_chain(at, first, start, 2 * (size_t)line->depth) : start;
  if (last > start) {
    line->head = line->row;
    line->row = at->lines[last].row;
  }
  line->self_ns = line->total_ns - at->lines[last].total_ns + at->lines[last].self_ns;
  for (size_t i = first + 1; i <= last; i++) {
    line->watched_ns += at->lines[i].watched_ns;
    line->running_ns += at->lines[i].running_ns;
  }
  return last;
}

// What becomes of a line that is yet to come.
struct fate {
  uint32_t depth;
  bool is_joined;
};

static size_t join_all(const struct joining *at, size_t count, struct fate *fates,
                       struct view_line *joined) {
  for (size_t i = count; i-- > 0;)
    for (at->ends[i] = i + 1;
         at->ends[i] < count && at->lines[at->ends[i]].depth > at->lines[i].depth;)
      at->ends[i] = at->ends[at->ends[i]];
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    if (fates[i].is_joined)
      continue;
    struct view_line *line = &joined[kept++];
    *line = at->lines[i];
    line->depth = fates[i].depth;
    size_t last = join_from(at, i, line);
    for (size_t other = at->ends[last]; other < at->ends[i]; other++)
      fates[other].is_joined = true;
    for (size_t child = last + 1; child < at->ends[last]; child = at->ends[child])
      fates[child].depth = line->depth + 1;
    i = last;
  }
  return kept;
}

bool chains_join(const struct profile_pipeline *pipeline, double min_share, struct view *tree) {
  double share = min_share / 2 < SHARE_OF_WALL ? min_share / 2 : SHARE_OF_WALL;
  struct joining at = {pipeline, tree->lines, calloc(tree->count + 1, sizeof *at.ends),
                       share * (double)pipeline->wall_ns};
  struct fate *fates = calloc(tree->count + 1, sizeof *fates);
  struct view_line *joined = calloc(tree->count + 1, sizeof *joined);
  bool allocated = at.ends && fates && joined;
  if (allocated) {
    tree->count = join_all(&at, tree->count, fates, joined);
    memcpy(tree->lines, joined, tree->count * sizeof *joined);
  }
  free(at.ends);
  free(fates);
  free(joined);
  return allocated;
}
