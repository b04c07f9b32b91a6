#include "features/heap/heap_count.h"

#include "core/path_budget.h"

// A path earns its row with 255 allocations, or as many KiB.
enum { BYTES_PER_WORK = 1024 };

static struct path_budget budget;
static struct heap_whole *process_whole;

static struct heap_whole *whole_of(const struct count *count) {
  return (struct heap_whole *)count->values;
}

static struct profile_heap read_row(const struct count *count) {
  const struct heap_row *row = heap_row_of(count);
  return (struct profile_heap){ACQUIRE(row->allocations) + LOAD(row->own_allocations),
                               ACQUIRE(row->bytes) + level_all_in(&row->level),
                               (uint64_t)level_peak(&row->level)};
}

static struct profile_heap read_whole(const struct count *count) {
  return (struct profile_heap){.peak_bytes = (uint64_t)level_peak(&whole_of(count)->level)};
}

// Only the owner may write its sums, so they are cancelled in the words that anyone may.
static void fold_row(struct count *count, struct count *total) {
  struct heap_row *row = heap_row_of(count);
  uint64_t allocations = LOAD(row->own_allocations);
  uint64_t bytes = level_all_in(&row->level);
  allocations += EXCHANGE(row->allocations, -allocations);
  bytes += EXCHANGE(row->bytes, -bytes);
  int64_t peak_bytes = level_empty(&row->level);
  if (!total)
    return;
  level_raise_peak(&heap_row_of(total)->level, peak_bytes);
  FETCH_ADD(heap_row_of(total)->allocations, allocations);
  FETCH_ADD(heap_row_of(total)->bytes, bytes);
}

// Only the owner can give that up: it might be in the middle of an addition.
static void fold_whole(struct count *count, struct count *total) {
  struct heap_whole *whole = whole_of(count);
  if (LOAD(count->set->has_ended) && LOAD(whole->owner) == this_thread.record)
    RELEASE(whole->owner, NULL);
  int64_t peak_bytes = level_empty(&whole->level);
  if (total)
    level_raise_peak(&whole_of(total)->level, peak_bytes);
}

static bool is_empty_row(const struct count *count) {
  return !read_row(count).allocations;
}

static bool is_empty_whole(const struct count *count) {
  return !read_whole(count).peak_bytes;
}

static bool put_row(const struct count *count, struct profile_row *row,
                    struct profile_pipeline *out) {
  struct profile_heap heap = read_row(count);
  profile_add_heap(&out->heap, heap);
  profile_add_heap(row ? &row->heap : &out->rows[0].heap, heap);
  return true;
}

static bool put_whole(const struct count *count, struct profile_row *row,
                      struct profile_pipeline *out) {
  (void)row;
  profile_add_heap(&out->heap, read_whole(count));
  return true;
}

static const struct count_kind rows = {.value_bytes = sizeof(struct heap_row),
                                       .fold = fold_row,
                                       .is_empty = is_empty_row,
                                       .put = put_row};
static const struct count_kind wholes = {.value_bytes = sizeof(struct heap_whole),
                                         .fold = fold_whole,
                                         .is_empty = is_empty_whole,
                                         .put = put_whole};

// The chains of a row and of the whole run through the same sets.
struct count *heap_count_find(struct thread *thread, job_handle invocation, struct node *token,
                              uint64_t bytes, bool *is_lasting) {
  struct count_set *set = count_set_of(invocation);
  struct subject subject = {.kind = &rows, .token = token, .context = thread->context};
  *is_lasting = path_budget_credit(&budget, token, 1 + (bytes / BYTES_PER_WORK));
  if (!*is_lasting)
    path_budget_redirect(&budget, set, &subject);
  struct count *first = count_in(set, &subject);
  struct count *whole = count_in(set, &(struct subject){.kind = &wholes});
  if (!whole)
    return NULL;
  for (struct count *row = first; row; row = row->outer, whole = whole->outer) {
    struct thread *none = NULL;
    if (!LOAD(whole_of(whole)->owner))
      COMPARE_SWAP(whole_of(whole)->owner, none, thread);
    if (!LOAD(heap_row_of(row)->whole))
      STORE(heap_row_of(row)->whole, whole_of(whole));
    if (!whole->outer && !LOAD(process_whole))
      RELEASE(process_whole, whole_of(whole));
    count_mark_used(row);
    count_mark_used(whole);
  }
  return first;
}

struct profile_heap heap_count_totals(const struct count_set *set) {
  struct profile_heap heap = {0};
  for (const struct count *count = set ? ACQUIRE(set->counts) : NULL; count; count = count->next) {
    if (count->subject.kind == &rows)
      profile_add_heap(&heap, read_row(count));
    else if (count->subject.kind == &wholes)
      profile_add_heap(&heap, read_whole(count));
  }
  return heap;
}

int64_t heap_count_held_bytes(void) {
  const struct heap_whole *whole = ACQUIRE(process_whole);
  return whole ? level_held(&whole->level) : 0;
}
