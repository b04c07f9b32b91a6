#include "features/counters/counters.h"

#include "abi/counter_abi.h"
#include "core/path_budget.h"

#define SAME_COUNTER(name) ((int)COUNTER_##name == (int)PROF_##name)
static_assert(SAME_COUNTER(CALLS) && SAME_COUNTER(FLOPS) && SAME_COUNTER(VECTOR_FLOPS) &&
                  SAME_COUNTER(DOUBLE_FLOPS) && SAME_COUNTER(LOADED_BYTES) &&
                  SAME_COUNTER(STORED_BYTES) && SAME_COUNTER(SCALAR_ACCESSES) &&
                  SAME_COUNTER(VECTOR_ACCESSES) && (int)COUNTERS == (int)PROF_COUNTERS,
              "weights are in the order of a profile's counters");

// A path earns its row with about 4,000 calls, flops and accesses, or 255 flushes.
enum { OPERATIONS_PER_WORK = 16 };

static struct path_budget budget;

static bool put(const struct count *count, struct profile_row *row, struct profile_pipeline *out) {
  (void)out;
  struct profile_counters counters;
  count_read(count, &counters);
  if (row)
    profile_add_counters(&row->counters, &counters);
  return true;
}

// What the root has counted so far are a pipeline's calls of itself.
static void put_other_calls(struct profile_pipeline *out) {
  out->rows[0].counters.of[COUNTER_CALLS] += out->runs;
  for (size_t i = 1; i < out->row_count; i++)
    out->rows[i].counters.of[COUNTER_CALLS] += out->rows[i].loops;
}

static const struct count_kind kind = {.value_bytes = sizeof(struct profile_counters),
                                       .is_in_thread_tables = true,
                                       .put = put,
                                       .finish = put_other_calls};

static struct subject subject_of(const struct counter_source *source) {
  return (struct subject){
      .kind = &kind, .token = source->token, .context = source->context, .thread = source->thread};
}

void counters_note_path(const struct node *token) {
  path_budget_credit(&budget, token, 0);
}

static struct count *count_for(const struct counter_source *source,
                               const struct profile_counters *more, struct count **memo) {
  struct count *count = ACQUIRE(*memo);
  if (count && count->set == source->set && count->subject.context == source->context)
    return count;
  uint64_t operations = more->of[COUNTER_CALLS] + more->of[COUNTER_FLOPS] +
                        more->of[COUNTER_SCALAR_ACCESSES] + more->of[COUNTER_VECTOR_ACCESSES];
  struct subject subject = subject_of(source);
  if (!path_budget_credit(&budget, source->token, 1 + (operations / OPERATIONS_PER_WORK))) {
    path_budget_redirect(&budget, source->set, &subject);
    return count_in(source->set, &subject);
  }
  count = count_in(source->set, &subject);
  RELEASE(*memo, count);
  return count;
}

// To an enclosing invocation, the calls in this one are no calls of its row.
void counters_add(const struct counter_source *source, struct profile_counters more,
                  struct count **memo) {
  if (timeline_is_stopped() || !profile_has_counters(&more))
    return;
  struct count *count = count_for(source, &more, memo);
  count_add_to_link(count, &more);
  more.of[COUNTER_CALLS] = 0;
  count_add(count ? count->outer : NULL, &more);
}

static const struct profile_counters one_call = {.of[COUNTER_CALLS] = 1};

static struct count *count_here(const struct thread *thread) {
  struct counter_source source = {thread, NULL, this_thread.token, thread->context};
  struct subject subject = subject_of(&source);
  return count_find(thread->job, &subject);
}

void counters_add_region(struct thread *thread) {
  count_add_to_link(count_here(thread), &one_call);
}

// A marked function counts its own call.
void counters_add_invocation(struct thread *thread) {
  const struct count *root = count_here(thread);
  if (root && root->outer && this_thread.token->label != root->outer->subject.nested)
    count_add_to_link(root->outer, &one_call);
}

struct profile_counters counters_totals(const struct count_set *set) {
  struct profile_counters totals = {0};
  for (const struct count *count = set ? ACQUIRE(set->counts) : NULL; count; count = count->next) {
    struct profile_counters counters;
    if (count->subject.kind != &kind)
      continue;
    count_read(count, &counters);
    profile_add_counters(&totals, &counters);
  }
  return totals;
}
