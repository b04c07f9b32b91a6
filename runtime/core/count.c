#include "core/count.h"

#include "base/arena.h"

// Where invocations begin, and the free sets for those. Threads would fight over these, and over
// the counts in them, so each has sites and counts of its own. That is not so in and below an
// opened invocation: thousands may be open, and each may visit every thread.
struct count_site {
  _Alignas(CACHE_LINE) struct entry entry;
  struct count_set *parent;
  struct pipeline *pipeline;
  struct node *anchor;
  const struct context *context;
  bool is_per_thread;
  uint64_t free_sets; // a stack: the top's address, and in the rest a count that defeats ABA
};

enum { ADDRESS_BITS = 48, ALIGNMENT_BITS = 6, TOP_BITS = ADDRESS_BITS - ALIGNMENT_BITS };

typedef uint64_t __attribute__((may_alias)) any_word;

static struct count_set process = {.opened = 1};
static _Alignas(CACHE_LINE) uint64_t era = 1; // advances whenever a set opens

static uint64_t next_era(void) {
  return __atomic_add_fetch(&era, 1, __ATOMIC_ACQ_REL);
}

static uint64_t mix(uint64_t hash, const void *pointer) {
  hash = (hash ^ (uintptr_t)pointer) * 0x9e3779b97f4a7c15U;
  return hash ^ (hash >> 29);
}

static bool is_per_thread(const struct count_set *set) {
  return !set->site || set->site->is_per_thread;
}

static size_t word_count(const struct count *count) {
  return count->subject.kind->value_bytes / sizeof(uint64_t);
}

// Call it after a change, so that whoever empties the list meanwhile sees one or the other.
void count_mark_used(struct count *count) {
  if (!ACQUIRE(count->is_listed) && !EXCHANGE(count->is_listed, true))
    PUSH(count->set->counts, count);
}

static void fold(struct count *count, struct count *total) {
  if (count->subject.kind->fold) {
    count->subject.kind->fold(count, total);
  } else {
    for (size_t i = 0; i < word_count(count); i++) {
      uint64_t taken = LOAD(count->values[i]) ? EXCHANGE(count->values[i], 0) : 0;
      if (taken && total)
        FETCH_ADD(total->values[i], taken);
    }
  }
  if (total)
    count_mark_used(total);
}

// For a count whose invocation has ended.
static void pass_on(struct count *count) {
  const struct count_set *set = count->set;
  bool is_kept = LOAD(set->is_run) && LOAD(set->epoch) == LOAD(timeline.epoch);
  fold(count, is_kept ? count->total : NULL);
}

void count_add_to_link(struct count *count, const void *values) {
  if (!count)
    return;
  const any_word *words = values;
  for (size_t i = 0; i < word_count(count); i++)
    if (words[i])
      __atomic_fetch_add(&count->values[i], words[i], __ATOMIC_ACQ_REL);
  count_mark_used(count);
  if (UNLIKELY(ACQUIRE(count->set->has_ended)))
    pass_on(count);
}

void count_add(struct count *count, const void *values) {
  for (; count; count = count->outer)
    count_add_to_link(count, values);
}

void count_read(const struct count *count, void *values) {
  for (size_t i = 0; i < word_count(count); i++)
    ((any_word *)values)[i] = ACQUIRE(count->values[i]);
}

static struct count_set *totals_of(struct pipeline *pipeline) {
  struct count_set *set = ACQUIRE(pipeline->counts);
  struct count_set *fresh = set ? NULL : arena_allocate(sizeof *fresh);
  return fresh && COMPARE_SWAP(pipeline->counts, set, fresh) ? fresh : set;
}

// NOLINTBEGIN(misc-no-recursion): as deep as sets nest, which set_of bounds

static struct count *total_for(const struct count_site *site, struct subject subject) {
  struct count_set *totals = totals_of(site->pipeline);
  subject.anchor = subject.token ? site->anchor : NULL;
  return totals ? count_in(totals, &subject) : NULL;
}

static struct count *outer_for(const struct count_site *site, struct subject subject) {
  if (subject.token) {
    subject.token = context_call_site(site->anchor, subject.token, subject.context);
    subject.context = site->context;
    subject.nested = site->pipeline->label;
  }
  return count_in(site->parent, &subject);
}

static __attribute__((noinline)) struct count *new_count(struct key key, struct count_set *set,
                                                         const struct subject *subject) {
  bool has_outer = set->site && !subject->kind->is_innermost_only;
  struct count *total = set->site ? total_for(set->site, *subject) : NULL;
  struct count *outer = has_outer ? outer_for(set->site, *subject) : NULL;
  if ((set->site && !total) || (has_outer && !outer))
    return NULL;
  size_t lines = (subject->kind->value_bytes + CACHE_LINE - 1) / CACHE_LINE;
  struct count *count = arena_allocate(sizeof *count + (lines * CACHE_LINE));
  if (!count)
    return NULL;
  count->set = set;
  count->outer = outer;
  count->total = total;
  count->subject = *subject;
  return registry_add(&count->entry, key);
}

// The kind is mixed alone first: two kinds may differ in just the bits that two addresses do.
struct count *count_in(struct count_set *set, const struct subject *subject) {
  uint64_t rest = mix(mix(subject->variant, NULL), subject->kind);
  if (subject->context || subject->nested || subject->anchor)
    rest = mix(mix(mix(rest, subject->context), subject->nested), subject->anchor);
  if (subject->names[0])
    rest = mix(mix(rest, subject->names[0]), subject->names[1]);
  if (subject->thread && is_per_thread(set))
    rest = mix(rest, subject->thread);
  struct key key = KEY(set, subject->token, rest);
  struct count *count = registry_find(key);
  return count ? count : new_count(key, set, subject);
}

// NOLINTEND(misc-no-recursion)

static struct count_set *top_of(uint64_t stack) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return (struct count_set *)((stack & ((UINT64_C(1) << TOP_BITS) - 1)) << ALIGNMENT_BITS);
}

static uint64_t with_top(uint64_t stack, const struct count_set *top) {
  return ((stack >> TOP_BITS) + 1) << TOP_BITS | (uintptr_t)top >> ALIGNMENT_BITS;
}

static struct count_set *take_set(struct count_site *site) {
  for (uint64_t stack = ACQUIRE(site->free_sets); top_of(stack);)
    if (COMPARE_SWAP(site->free_sets, stack, with_top(stack, LOAD(top_of(stack)->next_free))))
      return top_of(stack);
  struct count_set *set = arena_allocate(sizeof *set);
  if (set)
    set->site = site;
  return set;
}

static void retire(struct count_set *set) {
  STORE(set->opened, 0);
  for (struct count *count = EXCHANGE(set->counts, NULL), *next; count; count = next) {
    next = count->next;
    (void)EXCHANGE(count->is_listed, false);
    pass_on(count);
  }
  uint64_t stack = LOAD(set->site->free_sets);
  do
    STORE(set->next_free, top_of(stack));
  while (!COMPARE_SWAP(set->site->free_sets, stack, with_top(stack, set)));
}

bool count_retain(struct count_set *set) {
  if (!set->site)
    return true;
  uint32_t references = LOAD(set->references);
  while (references && !COMPARE_SWAP(set->references, references, references + 1)) {
  }
  return references != 0;
}

void count_release(struct count_set *set) {
  for (; set->site && !__atomic_sub_fetch(&set->references, 1, __ATOMIC_ACQ_REL);
       set = set->site->parent)
    retire(set);
}

// While others hold the set, what it has so far must not wait for them. Its counts stay listed, so
// the last release finds whatever comes later.
static void end(struct count_set *set, bool is_run) {
  STORE(set->is_run, is_run);
  RELEASE(set->has_ended, true);
  if (ACQUIRE(set->references) > 1)
    for (struct count *count = ACQUIRE(set->counts); count; count = count->next)
      pass_on(count);
  count_release(set);
}

void count_close(struct job *job, bool is_run) {
  struct count_set *set = EXCHANGE(job->counts, NULL);
  if (set)
    end(set, is_run);
}

static struct count_site *site_of(const struct job *job, struct count_set *parent) {
  struct count_site wanted = {.parent = parent,
                              .pipeline = LOAD(job->pipeline),
                              .anchor = LOAD(job->anchor),
                              .context = LOAD(job->context),
                              .is_per_thread =
                                  is_per_thread(parent) && !(LOAD(job->state) & JOB_OPENED)};
  uint64_t rest = mix(mix(mix(wanted.is_per_thread, NULL), wanted.anchor), wanted.context);
  struct key key =
      KEY(wanted.pipeline, parent, wanted.is_per_thread ? mix(rest, this_thread.record) : rest);
  struct count_site *site = registry_find(key);
  if (site || !wanted.pipeline || !(site = arena_allocate(sizeof *site)))
    return site;
  *site = wanted;
  return registry_add(&site->entry, key);
}

// A set that is not yet the job's. Null without memory.
static struct count_set *open_set(const struct job *job, job_handle handle,
                                  struct count_set *parent) {
  if (!count_retain(parent))
    parent = &process;
  struct count_site *site = site_of(job, parent);
  struct count_set *set = site ? take_set(site) : NULL;
  if (!set) {
    count_release(parent);
    return NULL;
  }
  STORE(set->invocation, handle);
  STORE(set->epoch, LOAD(job->epoch));
  STORE(set->has_ended, false);
  STORE(set->opened, next_era());
  RELEASE(set->references, 1);
  return set;
}

static bool is_live(const struct job *job, job_handle handle) {
  return job_state_has(ACQUIRE(job->state), handle, JOB_LIVE);
}

// Any thread in an invocation may be the first to count, even as another thread ends it. So a set
// may be put in a record too late. Whoever finds that first takes it out again: the thread that put
// it there, or one of the record's next invocation.
static __attribute__((noinline)) struct count_set *attach_set(struct job *job, job_handle handle,
                                                              struct count_set *parent) {
  for (struct count_set *own = NULL;;) {
    struct count_set *set = ACQUIRE(job->counts);
    bool is_right = set && LOAD(set->invocation) == handle;
    if (!is_live(job, handle)) {
      if (own && COMPARE_SWAP(job->counts, own, NULL))
        end(own, false);
      return &process;
    }
    if (is_right)
      return set;
    if (set) {
      if (COMPARE_SWAP(job->counts, set, NULL))
        end(set, false);
    } else if (!(own = open_set(job, handle, parent))) {
      return parent;
    } else if (!COMPARE_SWAP(job->counts, set, own)) {
      end(own, false);
      own = NULL;
    }
  }
}

// An invocation from before a reset has no table, so what it does counts in its caller's.
// NOLINTNEXTLINE(misc-no-recursion): as deep as invocations nest, and `room` bounds that
static struct count_set *set_of(job_handle handle, uint32_t room) {
  handle = handle && room ? job_invocation(handle) : 0;
  if (!handle)
    return &process;
  struct job *job = job_record(handle);
  if (LOAD(job->epoch) != LOAD(timeline.epoch))
    return set_of(LOAD(job->parent), room - 1);
  struct count_set *set = ACQUIRE(job->counts);
  if (set && LOAD(set->invocation) == handle)
    return set;
  return attach_set(job, handle, set_of(LOAD(job->parent), room - 1));
}

struct count_set *count_set_of(job_handle job) {
  return set_of(job, THREAD_MOST_FRAMES);
}

const struct count_set *count_set_of_pipeline(const struct pipeline *pipeline) {
  return pipeline == &pipeline_process ? &process : ACQUIRE(pipeline->counts);
}

struct node *count_set_anchor(const struct count_set *set) {
  return set->site ? set->site->anchor : &tree_root;
}

struct count *count_find(job_handle job, const struct subject *subject) {
  return timeline_is_stopped() ? NULL : count_in(count_set_of(job), subject);
}

struct kept_count count_keep(struct count *count) {
  return (struct kept_count){count, LOAD(era), LOAD(timeline.epoch)};
}

static void clear(const struct count_set *set) {
  for (struct count *count = set ? ACQUIRE(set->counts) : NULL; count; count = count->next)
    fold(count, NULL);
}

void count_reset(void) {
  STORE(process.opened, next_era());
  clear(&process);
  for (struct pipeline *pipeline = pipeline_list(); pipeline; pipeline = pipeline->next)
    clear(ACQUIRE(pipeline->counts));
}
