#include "core/context.h"

#include "base/arena.h"
#include "base/warning.h"

enum { MOST_CONTEXTS = 1 << 18 };

static uint32_t context_count;

static const struct context *add_context(const struct context *outer, struct node *anchor,
                                         const struct label *region, struct node *origin,
                                         enum task_kind kind) {
  uint32_t depth = outer ? outer->depth + 1 : 1;
  if (depth > CONTEXT_MOST_DEPTH || LOAD(context_count) >= MOST_CONTEXTS) {
    warning_raise(depth > CONTEXT_MOST_DEPTH ? WARNING_NESTING_LIMIT : WARNING_TREE_LIMIT, NULL);
    return outer;
  }
  struct context *context = arena_allocate(sizeof *context);
  if (!context)
    return outer;
  FETCH_ADD(context_count, 1);
  context->outer = outer;
  context->anchor = anchor;
  context->region = region;
  context->origin = origin;
  context->depth = depth;
  context->task_kind = kind;
  return registry_add(&context->entry,
                      KEY(outer, anchor, region ? (uintptr_t)region : (uintptr_t)origin + kind));
}

const struct context *context_of_region(const struct context *outer, struct node *anchor,
                                        const struct label *region) {
  const struct context *context = registry_find(KEY(outer, anchor, region));
  if (context)
    return context;
  for (context = outer; context; context = context->outer)
    if (context->region == region)
      return outer;
  return add_context(outer, anchor, region, NULL, TASK_OF_OWNER);
}

// A task that submits itself again folds like recursion, so a long chain needs no more contexts.
const struct context *context_of_task(const struct context *outer, struct node *anchor,
                                      struct node *origin, enum task_kind kind) {
  const struct context *context = registry_find(KEY(outer, anchor, (uintptr_t)origin + kind));
  if (context)
    return context;
  for (context = outer; context; context = context->outer)
    if (context->anchor == anchor && context->origin == origin && context->task_kind == kind)
      return context;
  return add_context(outer, anchor, NULL, origin, kind);
}

struct node *context_call_site(struct node *anchor, struct node *token,
                               const struct context *context) {
  for (; context; context = context->outer)
    token = context->region ? tree_common_ancestor(token, context->anchor) : context->origin;
  return tree_common_ancestor(token, anchor);
}
