#include "core/count.h"

#include "base/arena.h"
#include "base/warning.h"
#include "billing/row.h"

enum { OUTLIVED = 1 << 30 }; // a flag in a sheet's debts

static _Alignas(CACHE_LINE) struct sheet process = {.opened = 1};
static _Alignas(CACHE_LINE) uint64_t era = 1; // advances whenever a sheet opens
static struct sheet *reusable;
static uint64_t count_count;

static inline uint64_t add(uint64_t *sum, uint64_t more) {
  return __atomic_add_fetch(sum, more, __ATOMIC_ACQ_REL);
}

static inline struct sheet *sheet_in(struct sheet **slot) {
  struct sheet *sheet = ACQUIRE(*slot);
  if (sheet)
    return sheet;
  struct sheet *fresh = ACQUIRE(reusable);
  while (fresh && !(LOAD(fresh->is_free) && EXCHANGE(fresh->is_free, false)))
    fresh = fresh->next;
  if (!fresh && !(fresh = arena_allocate(2 * (size_t)CACHE_LINE)))
    return NULL;
  static_assert(sizeof *fresh <= 2 * (size_t)CACHE_LINE, "sheets share no cache line");
  if (COMPARE_SWAP(*slot, sheet, fresh))
    return fresh;
  if (!EXCHANGE(fresh->is_reusable, true))
    PUSH(reusable, fresh);
  RELEASE(fresh->is_free, true);
  return sheet;
}

static uint64_t mix(uint64_t hash, const void *pointer) {
  hash = (hash ^ (uintptr_t)pointer) * 0x9e3779b97f4a7c15U;
  return hash ^ (hash >> 29);
}

static __attribute__((noinline)) struct count *
new_count(struct key key, struct sheet *sheet, struct count *outer, const struct subject *subject) {
  uint64_t number = FETCH_ADD(count_count, 1) + 1;
  if (number >> COUNT_NUMBER_BITS) {
    warning_raise(WARNING_NO_MEMORY, NULL);
    return NULL;
  }
  struct count *count = arena_allocate(sizeof *count);
  if (!count)
    return NULL;
  *count = (struct count){
      .sheet = sheet, .outer = outer, .number = (uint32_t)number, .subject = *subject};
  return registry_add(&count->entry, key);
}

// The kind is mixed alone first: two kinds may differ in just the bits that two addresses do.
static inline struct count *count_on(struct sheet *sheet, struct count *outer,
                                     const struct subject *subject) {
  uint64_t rest = ((uint64_t)subject->kind << 8) | subject->operation;
  if (outer || subject->context || subject->nested || subject->anchor)
    rest = mix(mix(mix(mix(mix(rest, NULL), outer), subject->context), subject->nested),
               subject->anchor);
  if (subject->kernel)
    rest = mix(mix(rest, subject->kernel), subject->device);
  struct key key = KEY(sheet, subject->token, rest);
  struct count *count = registry_find(key);
  return count ? count : new_count(key, sheet, outer, subject);
}

// An invocation from before a reset has no table, so what it does counts in its caller's.
static struct job *counting_job(job_handle handle) {
  for (struct job *job; (job = job_find(handle)); handle = LOAD(job->parent)) {
    if (!LOAD(job->pipeline))
      continue;
    if (!(LOAD(job->state) & JOB_LIVE))
      return NULL;
    if (LOAD(job->epoch) == LOAD(timeline.epoch))
      return job;
  }
  return NULL;
}

static struct count *count_in(struct job *job, struct count *outer, const struct subject *subject) {
  struct sheet *sheet = sheet_in(&job->sheet);
  if (!sheet)
    return outer;
  uint64_t closed = 0;
  if (!LOAD(sheet->opened))
    COMPARE_SWAP(sheet->opened, closed, add(&era, 1));
  return count_on(sheet, outer, subject);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as pipelines nest, and `room` bounds that
static struct count *chain(job_handle handle, const struct subject *subject, uint32_t room) {
  struct job *job = room ? counting_job(handle) : NULL;
  struct pipeline *pipeline = job ? LOAD(job->pipeline) : NULL;
  if (!pipeline)
    return count_on(&process, NULL, subject);
  if (subject->kind == SUBJECT_LOOP)
    return count_in(job, NULL, subject);
  struct subject outside = *subject;
  if (subject->token) {
    outside.token = row_call_site(LOAD(job->anchor), subject->token, subject->context);
    outside.context = LOAD(job->context);
    outside.nested = pipeline->label;
  }
  struct count *outer = chain(LOAD(job->parent), &outside, room - 1);
  return outer ? count_in(job, outer, subject) : NULL;
}

struct count *count_find(job_handle job, const struct subject *subject) {
  if (timeline_is_stopped())
    return NULL;
  return job ? chain(job, subject, THREAD_MOST_FRAMES) : count_on(&process, NULL, subject);
}

// Call it after a change, so that whoever empties the list meanwhile sees one or the other.
static void list(struct count *count) {
  if (!ACQUIRE(count->is_listed) && !EXCHANGE(count->is_listed, true))
    PUSH(count->sheet->counts, count);
}

static inline void add_here(struct count *count, struct amounts amounts) {
  if (amounts.calls)
    add(&count->amounts.calls, amounts.calls);
  if (amounts.bytes)
    add(&count->amounts.bytes, amounts.bytes);
  if (amounts.ns)
    add(&count->amounts.ns, amounts.ns);
  list(count);
}

void count_add(struct count *count, struct amounts amounts) {
  for (; count; count = count->outer)
    add_here(count, amounts);
}

struct count *count_of_loop(struct place place) {
  struct subject subject = {.kind = SUBJECT_LOOP, .token = place.token, .context = place.context};
  return count_find(place.job, &subject);
}

struct amounts count_amounts(const struct count *count) {
  struct amounts amounts = {ACQUIRE(count->amounts.calls), ACQUIRE(count->amounts.bytes),
                            LOAD(count->amounts.ns)};
  amounts.calls += LOAD(count->own_calls);
  amounts.bytes += level_all_in(&count->heap);
  return amounts;
}

struct kept_count count_keep(struct count *count) {
  return (struct kept_count){count, LOAD(era), LOAD(timeline.epoch)};
}

void count_prepare_to_hold(struct count *count, struct thread *thread) {
  for (; count; count = count->outer) {
    struct thread *none = NULL;
    if (!LOAD(count->sheet->owner))
      COMPARE_SWAP(count->sheet->owner, none, thread);
    list(count);
  }
}

// Only a sheet's owner may write its sums, so they are cancelled in the words that anyone may.
static struct amounts take_amounts(struct count *count) {
  uint64_t calls = LOAD(count->own_calls);
  uint64_t bytes = level_all_in(&count->heap);
  return (struct amounts){EXCHANGE(count->amounts.calls, -calls) + calls,
                          EXCHANGE(count->amounts.bytes, -bytes) + bytes,
                          EXCHANGE(count->amounts.ns, 0)};
}

// Empties a count, and adds it to a pipeline's sheet unless that is null.
static void move(struct count *count, struct sheet *target, struct node *anchor) {
  struct amounts amounts = take_amounts(count);
  int64_t peak_bytes = level_empty(&count->heap);
  struct subject subject = count->subject;
  subject.anchor = subject.token ? anchor : NULL;
  struct count *total = target ? count_on(target, NULL, &subject) : NULL;
  if (total) {
    level_raise_peak(&total->heap, peak_bytes);
    add_here(total, amounts);
  }
}

// Several threads may do this at once.
static void drain(struct sheet *sheet) {
  struct sheet *target = sheet->epoch == LOAD(timeline.epoch) ? sheet->target : NULL;
  for (struct count *count = EXCHANGE(sheet->counts, NULL), *next; count; count = next) {
    next = count->next;
    (void)EXCHANGE(count->is_listed, false);
    move(count, target, sheet->anchor);
  }
  int64_t peak_bytes = level_empty(&sheet->heap);
  if (target)
    level_raise_peak(&target->heap, peak_bytes);
}

static void pay_debt(struct sheet *sheet) {
  if (ACQUIRE(sheet->debts) & OUTLIVED)
    drain(sheet);
  if (__atomic_sub_fetch(&sheet->debts, 1, __ATOMIC_ACQ_REL) != OUTLIVED)
    return;
  STORE(sheet->debts, 0);
  if (!EXCHANGE(sheet->is_reusable, true))
    PUSH(reusable, sheet);
  RELEASE(sheet->is_free, true);
}

void count_promise(struct count *count) {
  for (; count; count = count->outer)
    FETCH_ADD(count->sheet->debts, 1);
}

void count_keep_promise(struct count *count, struct amounts amounts) {
  for (; count; count = count->outer) {
    add_here(count, amounts);
    pay_debt(count->sheet);
  }
}

// A sheet with debts cannot serve the job's next invocation, so it leaves the job until they are
// paid. Closing it counts as one more.
void count_close(struct job *job, bool is_run) {
  struct sheet *sheet = ACQUIRE(job->sheet);
  if (!LOAD(sheet->opened))
    return;
  STORE(sheet->opened, 0);
  if (LOAD(sheet->owner) == this_thread.record) // any other might be in the middle of an addition
    RELEASE(sheet->owner, NULL);
  sheet->target = is_run ? sheet_in(&LOAD(job->pipeline)->sheet) : NULL;
  sheet->anchor = LOAD(job->anchor);
  sheet->epoch = LOAD(job->epoch);
  uint32_t debts = ACQUIRE(sheet->debts);
  while (debts && !COMPARE_SWAP(sheet->debts, debts, (debts + 1) | OUTLIVED)) {
  }
  if (debts) {
    STORE(job->sheet, NULL);
    pay_debt(sheet);
  } else {
    drain(sheet);
  }
}

const struct sheet *count_sheet(const struct pipeline *pipeline) {
  return pipeline == &pipeline_process ? &process : ACQUIRE(pipeline->sheet);
}

static void clear(struct sheet *sheet) {
  for (struct count *count = ACQUIRE(sheet->counts); count; count = count->next)
    move(count, NULL, NULL);
  level_empty(&sheet->heap);
}

void count_reset(void) {
  STORE(process.opened, add(&era, 1));
  clear(&process);
  for (struct pipeline *pipeline = pipeline_list(); pipeline; pipeline = pipeline->next)
    if (ACQUIRE(pipeline->sheet))
      clear(pipeline->sheet);
}
