// Advice on waits for locks, which names the holder.
#include "advice/advice_rules.h"

#include "model/labels.h"

#include <string.h>

// The child with the most time, if that is over `least_ns`.
static const struct profile_row *main_child(const struct advice_case *at,
                                            const struct profile_row *row, uint64_t least_ns) {
  const struct profile_row *rows = at->pipeline->rows;
  const struct profile_row *best = NULL;
  for (int32_t i = at->nodes[row - rows].first_child; i != TREE_NONE; i = at->nodes[i].next_sibling)
    if (rows[i].kind != ROW_PROFILER && rows[i].total_ns > least_ns &&
        (!best || rows[i].total_ns > best->total_ns))
      best = &rows[i];
  return best;
}

// Follows the lock's main holder down for as long as one callee has most of its time.
static void name_holder(const struct advice_case *at, struct advice *advice) {
  const struct profile_row *lock = at->facts->longest_lock;
  const struct profile_row *thread = main_child(at, lock, lock->total_ns / 10);
  if (!thread || thread->kind != ROW_THREAD)
    return;
  const struct profile_row *function = NULL;
  const struct profile_row *next = thread;
  while ((next = main_child(at, next, thread->total_ns / 2)) && next->kind != ROW_WAIT &&
         next->kind != ROW_LIBRARY)
    function = next;
  size_t used = strlen(advice->evidence);
  snprintf(advice->evidence + used, sizeof advice->evidence - used,
           " For %.0f%% of that, the holder is %s%s%s%s%s.",
           100 * over(thread->total_ns, at->facts->lock_ns), labels_brief(thread).text,
           function ? ", mostly in " : "", function ? labels_brief(function).text : "",
           next ? ", calling " : "", next ? labels_brief(next).text : "");
}

static uint64_t lock_contention(const struct advice_case *at, struct advice *advice) {
  if (at->profile->threads < 2 || !at->facts->lock_ns)
    return 0;
  EVIDENCE("it waits for locks for %.0f%% of the time.", percent_of_run(at, at->facts->lock_ns));
  name_holder(at, advice);
  return at->facts->lock_ns;
}

const struct advice_rule lock_rules[] = {
    {"lock_contention", lock_contention,
     "Do less under the lock, or give each thread its own data and combine them at the end."},
    {0}};
