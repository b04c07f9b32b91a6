#include "features/counters/counter_array.h"

#include <string.h>

#include "base/arena.h"
#include "features/counters/counters.h"

static_assert(offsetof(struct this_thread, counter_cache) == PROF_COUNTER_CACHE_OFFSET,
              "code reads it");
static_assert(offsetof(struct counter_slots, runs) == PROF_COUNTER_SLOTS_OFFSET,
              "code adds to them");

enum { FIRST_TABLE_SIZE = 256 };

static uint64_t unread_slots[1 + PROF_MOST_SLOTS];

// A copy, since the module that holds the weights may be unloaded.
struct kept_weights {
  struct entry entry;
  const struct prof_weights *weights;
};

static uint32_t slot_count(const struct prof_site *weights) {
  return weights->line_and_kind >> 8;
}

static const struct prof_weights *keep_weights(const struct prof_site *site) {
  struct key key = KEY(unread_slots, site_identity(site), 0);
  struct kept_weights *kept = registry_find(key);
  if (kept)
    return kept->weights;
  size_t bytes = sizeof *site + (slot_count(site) * sizeof *kept->weights->of);
  kept = arena_allocate(sizeof *kept + bytes);
  if (!kept)
    return NULL;
  kept->weights = memcpy(kept + 1, site, bytes);
  kept = registry_add(&kept->entry, key);
  return kept->weights;
}

// A signal handler may look in the table meanwhile, so a larger one is filled before it is shown.
static bool make_room(struct counter_cache *cache) {
  const struct counter_table *old = cache->table;
  if (old && 2 * old->count < old->mask)
    return true;
  size_t size = old ? 2 * ((size_t)old->mask + 1) : FIRST_TABLE_SIZE;
  struct counter_table *table = arena_allocate(sizeof *table + (size * sizeof(void *)));
  if (!table)
    return false;
  table->mask = (uint32_t)size - 1;
  table->count = old ? old->count : 0;
  for (size_t i = 0; old && i <= old->mask; i++) {
    struct counter_array *array = old->arrays[i];
    if (array)
      *counter_table_place(table, array->token, &array->weights->site) = array;
  }
  RELEASE(cache->table, table);
  return true;
}

static struct counter_array *array_for(struct counter_cache *cache, struct node *token,
                                       const struct prof_site *site) {
  struct counter_array *array =
      cache->table ? *counter_table_place(cache->table, token, site) : NULL;
  if (array)
    return array;
  const struct prof_weights *weights = make_room(cache) ? keep_weights(site) : NULL;
  size_t bytes = sizeof *array + ((1 + (size_t)slot_count(site)) * sizeof(uint64_t));
  array = weights ? arena_allocate((bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE) : NULL;
  if (!array)
    return NULL;
  array->token = token;
  array->weights = weights;
  cache->table->count++;
  RELEASE(*counter_table_place(cache->table, token, site), array);
  counters_note_path(token);
  return array;
}

static void disarm_on_move(struct thread *thread, job_handle to) {
  (void)to;
  counter_arrays_disarm(thread);
}

// The thread may still be in what it closes.
static void disarm_on_end(struct thread *thread, const struct ended_run *run) {
  (void)run;
  counter_arrays_disarm(thread);
}

static void count_invocation(struct thread *thread) {
  if (counters_of(thread)->cache)
    counters_add_invocation(thread);
}

static void count_region(struct thread *thread, struct frame *frame, const char *where) {
  (void)frame;
  (void)where;
  if (!counters_of(thread)->cache)
    return;
  counter_arrays_disarm(thread);
  counters_add_region(thread);
}

static const struct observer counting_observer = {.move = disarm_on_move,
                                                  .run_entered = count_invocation,
                                                  .run_end = disarm_on_end,
                                                  .region_begin = count_region};

static struct counter_slots *arm(struct thread *thread, struct node *token,
                                 const struct prof_site *site) {
  struct counter_thread *own = counters_of(thread);
  if (!own->cache)
    observer_add(&counting_observer);
  if (!own->cache && !(own->cache = arena_allocate(sizeof *own->cache)))
    return NULL;
  this_thread.counter_cache = own->cache;
  struct counter_array *array = array_for(own->cache, token, site);
  if (!array)
    return NULL;
  if (!counter_slots_of(array)->tag) {
    if (!own->armed) {
      struct count_set *set = count_set_of(thread->job);
      RELEASE(own->set, count_retain(set) ? set : count_set_of(0));
      RELEASE(own->context, thread->context);
    }
    __atomic_thread_fence(__ATOMIC_RELEASE); // the version, before the slots grow
    RELEASE(array->next_armed, own->armed);
    RELEASE(own->armed, array);
    STORE(counter_slots_of(array)->tag, (uintptr_t)token ^ site_identity(site));
  }
  return counter_cache_put(own->cache, array);
}

struct counter_slots *counter_array_arm(struct node *token, const struct prof_site *weights) {
  struct thread *thread = thread_lock();
  struct counter_slots *slots = thread ? arm(thread, token, weights) : NULL;
  if (thread)
    thread_unlock(thread);
  return slots ? slots : (struct counter_slots *)unread_slots;
}

static struct profile_counters totals_of(const struct counter_array *array) {
  struct profile_counters totals = {0};
  for (uint32_t slot = 0; slot < slot_count(&array->weights->site); slot++) {
    uint64_t runs = ACQUIRE(counter_slots_of(array)->runs[slot]);
    for (int i = 0; runs && i < COUNTERS; i++)
      totals.of[i] += runs * array->weights->of[slot][i];
  }
  return totals;
}

// Whoever advances `flushed` has the difference to add, so each count is added once.
static void flush(const struct thread *thread, struct counter_array *array,
                  struct profile_counters totals, struct count_set *set,
                  const struct context *context) {
  for (int i = 0; i < COUNTERS; i++) {
    uint64_t flushed = LOAD(array->flushed[i]);
    while (flushed < totals.of[i] && !COMPARE_SWAP(array->flushed[i], flushed, totals.of[i])) {
    }
    totals.of[i] = flushed < totals.of[i] ? totals.of[i] - flushed : 0;
  }
  struct counter_source source = {thread, set, array->token, context};
  counters_add(&source, totals, &array->count);
}

void counter_arrays_disarm(struct thread *thread) {
  struct counter_thread *own = counters_of(thread);
  struct counter_array *array = own->armed;
  if (!array)
    return;
  STORE(own->version, own->version | 1);
  __atomic_thread_fence(__ATOMIC_RELEASE);
  STORE(own->armed, NULL);
  for (; array; array = array->next_armed) {
    STORE(counter_slots_of(array)->tag, 0);
    flush(thread, array, totals_of(array), own->set, own->context);
  }
  RELEASE(own->version, own->version + 1);
  count_release(own->set);
}

void counter_arrays_withdraw(void) {
  this_thread.counter_cache = thread_no_counters;
  struct thread *thread = this_thread.record ? thread_lock() : NULL;
  if (!thread)
    return;
  counter_arrays_disarm(thread);
  thread_unlock(thread);
}

// This reads as from a sequence lock. Once the version has changed, the thread has flushed all of
// these arrays itself, and may have armed them for another place.
static void collect_from(const struct thread *thread) {
  const struct counter_thread *theirs = counters_of(thread);
  uint32_t version = ACQUIRE(theirs->version);
  struct counter_array *array = ACQUIRE(theirs->armed);
  struct count_set *set = ACQUIRE(theirs->set);
  const struct context *context = ACQUIRE(theirs->context);
  if (version % 2 || !array || !count_retain(set))
    return;
  for (; array; array = ACQUIRE(array->next_armed)) {
    struct profile_counters totals = totals_of(array);
    if (version != ACQUIRE(theirs->version))
      break;
    flush(thread, array, totals, set, context);
  }
  count_release(set);
}

void counter_arrays_collect(void) {
  for (const struct thread *thread = thread_list(); thread; thread = thread->next)
    collect_from(thread);
}
