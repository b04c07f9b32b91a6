// What a token does not say about where a thread is: the regions that are open, and the tasks that
// it has entered, since its invocation began. These cannot live in the token, because a region
// that a helper function begins must outlast the helper's restore.
//
// Contexts are unique, immutable and never freed. Every function is signal-safe and lock-free.
#ifndef PROF_CONTEXT_H
#define PROF_CONTEXT_H

#include "core/call_tree.h"

enum { CONTEXT_MOST_DEPTH = 128 };

enum task_kind {
  TASK_OF_OWNER, // or of an invocation with no owner
  TASK_BESIDE,   // on another thread than the invocation's owner
  TASK_FIBER,    // a fiber, whose origin is the call in which its thread gave way
};

struct context {
  struct entry entry;
  const struct context *outer; // null at the invocation's root
  struct node *anchor;         // this thread's token when the region or task began
  const struct label *region;  // null for a task
  struct node *origin;         // for a task, the token where it was captured; `outer` is from there
  uint32_t depth;
  enum task_kind task_kind;
};

// True of a task, whose origin is not among its thread's own calls.
static inline bool context_is_handed_over(const struct context *context) {
  return !context->region && context->task_kind != TASK_FIBER;
}

// The innermost context of which that is true, or null.
static inline const struct context *context_handed_over(const struct context *context) {
  while (context && !context_is_handed_over(context))
    context = context->outer;
  return context;
}

// These return `outer` when they cannot go deeper, and for a region that is already open.
const struct context *context_of_region(const struct context *outer, struct node *anchor,
                                        const struct label *region);
const struct context *context_of_task(const struct context *outer, struct node *anchor,
                                      struct node *origin, enum task_kind kind);

// Where an invocation hangs in its caller's tree. That is its anchor, unless the function
// that began it has returned since.
struct node *context_call_site(struct node *anchor, struct node *token,
                               const struct context *context);

#endif
