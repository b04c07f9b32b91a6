#include "features/counters/sum.h"

#include "base/arena.h"
#include "base/warning.h"
#include "billing/row.h"

#define SAME_COUNTER(name) ((int)COUNTER_##name == (int)PROF_##name)
static_assert(SAME_COUNTER(CALLS) && SAME_COUNTER(FLOPS) && SAME_COUNTER(VECTOR_FLOPS) &&
                  SAME_COUNTER(DOUBLE_FLOPS) && SAME_COUNTER(LOADED_BYTES) &&
                  SAME_COUNTER(STORED_BYTES) && SAME_COUNTER(SCALAR_ACCESSES) &&
                  SAME_COUNTER(VECTOR_ACCESSES) && (int)COUNTERS == (int)PROF_COUNTERS,
              "weights are in the order of a profile's counters");

enum { MOST_SUMS = 1 << 20, SUM_BYTES = 3 * CACHE_LINE };
static_assert(sizeof(struct sum) <= SUM_BYTES, "sums share no cache line");

// The totals of one pipeline.
struct shelf {
  struct entry entry;
  struct shelf *next;
  struct sum *totals;
};

static struct shelf *shelves;
static uint32_t sum_count;

static struct shelf *shelf_of(const struct label *pipeline) {
  struct key key = KEY(&shelves, pipeline, 0);
  struct shelf *shelf = registry_find(key);
  if (shelf || !(shelf = arena_allocate(sizeof *shelf)))
    return shelf;
  PUSH(shelves, shelf);
  return registry_add(&shelf->entry, key);
}

static struct key key_of(const struct thread *thread, const struct job *job, struct spot spot,
                         const struct sum *outer) {
  const void *parts[] = {job, outer, spot.pipeline, spot.anchor, spot.context, spot.nested};
  uint64_t hash = 0;
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
    hash = (hash ^ (uintptr_t)parts[i]) * 0x9e3779b97f4a7c15U;
    hash ^= hash >> 29;
  }
  return KEY(thread, spot.token, hash);
}

static struct sum *new_sum(struct key key, struct sum content) {
  if (LOAD(sum_count) >= MOST_SUMS) {
    warning_raise(WARNING_NO_MEMORY, NULL);
    return NULL;
  }
  struct sum *sum = arena_allocate(SUM_BYTES);
  if (!sum)
    return NULL;
  FETCH_ADD(sum_count, 1);
  *sum = content;
  return registry_add(&sum->entry, key);
}

static struct sum *total_at(const struct thread *thread, struct spot spot) {
  struct key key = key_of(thread, NULL, spot, NULL);
  struct sum *total = registry_find(key);
  if (total)
    return total;
  struct shelf *shelf = shelf_of(spot.pipeline);
  if (shelf && (total = new_sum(key, (struct sum){.spot = spot})))
    PUSH(shelf->totals, total);
  return total;
}

// A job's record serves one invocation after another, and so do its sums.
static struct sum *sum_in(const struct thread *thread, struct job *job, job_handle handle,
                          struct spot spot, struct sum *outer) {
  struct key key = key_of(thread, job, spot, outer);
  struct sum *sum = registry_find(key);
  if (!sum) {
    struct sum *total = total_at(thread, spot);
    if (!total || !(sum = new_sum(key, (struct sum){.spot = spot, .outer = outer, .total = total})))
      return NULL;
  }
  if (LOAD(sum->job) != handle) {
    for (int i = 0; i < COUNTERS; i++)
      STORE(sum->counters.of[i], 0);
    RELEASE(sum->job, handle);
    if (!EXCHANGE(sum->is_listed, true))
      PUSH(job->sums, sum);
  }
  return sum;
}

// An invocation from before a reset has no table, so what it does counts in its caller's.
// NOLINTNEXTLINE(misc-no-recursion): as deep as jobs nest, and `room` bounds that
static struct sum *chain(struct thread *thread, job_handle handle, struct spot spot, int room) {
  handle = room ? job_invocation(handle) : 0;
  struct job *job = job_find(handle);
  const struct pipeline *pipeline = job ? LOAD(job->pipeline) : NULL;
  if (!pipeline) {
    spot.pipeline = pipeline_process.label;
    spot.anchor = &tree_root;
    return total_at(thread, spot);
  }
  if (LOAD(job->epoch) != LOAD(timeline.epoch))
    return chain(thread, LOAD(job->parent), spot, room - 1);
  spot.pipeline = pipeline->label;
  spot.anchor = LOAD(job->anchor);
  struct spot outside = {.token = row_call_site(spot.anchor, spot.token, spot.context),
                         .context = LOAD(job->context),
                         .nested = pipeline->label};
  struct sum *outer = chain(thread, LOAD(job->parent), outside, room - 1);
  return outer ? sum_in(thread, job, handle, spot, outer) : NULL;
}

struct sum *sum_at(struct thread *thread, struct node *token) {
  struct spot spot = {.token = token, .context = thread->context};
  return chain(thread, thread->job, spot, THREAD_MOST_FRAMES);
}

static void add_here(struct sum *sum, const struct profile_counters *more) {
  for (int i = 0; i < COUNTERS; i++)
    if (more->of[i])
      __atomic_fetch_add(&sum->counters.of[i], more->of[i], __ATOMIC_SEQ_CST);
}

static struct profile_counters empty(struct sum *sum) {
  struct profile_counters taken = {0};
  for (int i = 0; i < COUNTERS; i++)
    if (__atomic_load_n(&sum->counters.of[i], __ATOMIC_SEQ_CST))
      taken.of[i] = EXCHANGE(sum->counters.of[i], 0);
  return taken;
}

// A task may signal its end before it leaves its invocation. Adding and closing each write first
// and read second, in one total order, so at least one of them passes such counts on.
void sum_add(struct sum *sum, struct profile_counters more) {
  for (; sum && !timeline_is_stopped(); sum = sum->outer) {
    add_here(sum, &more);
    more.of[COUNTER_CALLS] = 0;
    if (sum->total && __atomic_load_n(&sum->run, __ATOMIC_SEQ_CST) == LOAD(sum->job)) {
      struct profile_counters late = empty(sum);
      add_here(sum->total, &late);
    }
  }
}

static const struct profile_counters one_call = {.of[COUNTER_CALLS] = 1};

void sum_add_region(struct thread *thread) {
  sum_add(sum_at(thread, this_thread.token), one_call);
}

// A marked function counts its own call.
void sum_add_invocation(struct thread *thread) {
  const struct sum *root = sum_at(thread, this_thread.token);
  if (root && root->outer && this_thread.token->label != root->outer->spot.nested)
    sum_add(root->outer, one_call);
}

struct profile_counters sum_close(struct job *job, job_handle handle, bool is_run) {
  struct profile_counters whole = {0};
  for (struct sum *sum = EXCHANGE(job->sums, NULL), *next; sum; sum = next) {
    next = sum->next;
    (void)EXCHANGE(sum->is_listed, false);
    if (!is_run || ACQUIRE(sum->job) != handle)
      continue;
    __atomic_store_n(&sum->run, handle, __ATOMIC_SEQ_CST);
    struct profile_counters taken = empty(sum);
    add_here(sum->total, &taken);
    profile_add_counters(&whole, &taken);
  }
  return whole;
}

const struct sum *sum_totals(const struct label *pipeline) {
  const struct shelf *shelf = registry_find(KEY(&shelves, pipeline, 0));
  return shelf ? ACQUIRE(shelf->totals) : NULL;
}

void sum_reset(void) {
  for (struct shelf *shelf = ACQUIRE(shelves); shelf; shelf = shelf->next)
    for (struct sum *total = ACQUIRE(shelf->totals); total; total = total->next)
      empty(total);
}
