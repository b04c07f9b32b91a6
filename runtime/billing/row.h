// The rows of a pipeline's table: the call tree below the invocation's start, with regions and
// tasks put in their places. Rows are never freed. Call with the collector's lock held.
#ifndef PROF_ROW_H
#define PROF_ROW_H

#include <stdbool.h>

#include "core/context.h"

struct row {
  struct entry entry;
  struct row *parent;
  const struct label *label;
  uint64_t live_number; // see features/live/live_rows.c
  struct row
      *stratum; // the nearest parallel or thread row from here up, or the root; see row_times.h
  uint32_t depth;
  int32_t index; // for the code that builds a profile; -1 at other times
};

// Null without memory.
struct row *row_root(const struct label *pipeline);

// Never null: past the limit it is (other calls), and without memory the parent.
struct row *row_child(struct row *parent, const struct label *label);

// The row of a token and context, in an invocation that began at `anchor`. An orphan is a task
// whose own invocation has ended, so where it was captured no longer matters.
struct row *row_at(struct row *root, struct node *anchor, struct node *token,
                   const struct context *context, bool is_orphan);

// What another thread was doing, below `parent`: its row `thread NAME`, and its calls from `start`.
// If it is in a task, the row `employer`, unless that is null, stands where the task begins.
struct row *row_of_thread(struct row *parent, const struct node *start, struct node *token,
                          const struct context *context, const struct label *employer);

#endif
