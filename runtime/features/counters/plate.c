#include "features/counters/plate.h"

#include <string.h>

#include "base/arena.h"
#include "base/warning.h"
#include "core/thread.h"
#include "features/counters/sum.h"

static_assert(offsetof(struct this_thread, plates) == PROF_PLATE_CACHE_OFFSET, "code reads it");
static_assert(offsetof(struct plate_face, slots) == PROF_PLATE_SLOTS_OFFSET, "code adds to them");

enum { MOST_PLATES = 1 << 20 };

struct plate_cache plate_no_cache;

static uint64_t unread_face[1 + PROF_MOST_SLOTS];
static struct plate *plates;
static uint32_t plate_count;

// A copy, since the module that holds the weights may be unloaded.
struct kept_weights {
  struct entry entry;
  const struct prof_weights *weights;
};

static uint32_t slot_count(const struct prof_site *weights) {
  return weights->line_and_kind >> 8;
}

static const struct prof_weights *keep_weights(const struct prof_site *site) {
  struct key key = KEY(&plates, site_identity(site), 0);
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

static struct plate *new_plate(struct key key, const struct prof_site *site) {
  if (LOAD(plate_count) >= MOST_PLATES) {
    warning_raise(WARNING_NO_MEMORY, NULL);
    return NULL;
  }
  const struct prof_weights *weights = keep_weights(site);
  size_t bytes = sizeof(struct plate) + ((1 + (size_t)slot_count(site)) * sizeof(uint64_t));
  struct plate *plate =
      weights ? arena_allocate((bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE) : NULL;
  if (!plate)
    return NULL;
  FETCH_ADD(plate_count, 1);
  plate->weights = weights;
  plate->face = (struct plate_face *)(plate + 1);
  PUSH(plates, plate);
  return registry_add(&plate->entry, key);
}

static struct plate *arm(struct thread *thread, struct node *token, const struct prof_site *site) {
  if (!thread->plates && !(thread->plates = arena_allocate(sizeof *thread->plates)))
    return NULL;
  this_thread.plates = thread->plates;
  struct key key = KEY(thread->plates, token, site_identity(site));
  struct plate *plate = registry_find(key);
  if (!plate && !(plate = new_plate(key, site)))
    return NULL;
  if (!plate->sum) {
    struct sum *sum = sum_at(thread, token);
    if (!sum)
      return NULL;
    OWNER_ADD(plate->armings, 1);
    RELEASE(plate->sum, sum);
    __atomic_thread_fence(__ATOMIC_RELEASE); // before the slots grow
    plate->next_armed = thread->armed_plates;
    thread->armed_plates = plate;
    STORE(plate->face->tag, (uintptr_t)token ^ site_identity(site));
  }
  plate_put_in_cache(thread->plates, plate, token);
  return plate;
}

struct plate_face *plate_arm(struct node *token, const struct prof_site *weights) {
  struct thread *thread = thread_lock();
  const struct plate *plate = thread ? arm(thread, token, weights) : NULL;
  if (thread)
    thread_unlock(thread);
  return plate ? plate->face : (struct plate_face *)unread_face;
}

static struct profile_counters totals_of(const struct plate *plate) {
  struct profile_counters totals = {0};
  for (uint32_t slot = 0; slot < slot_count(&plate->weights->site); slot++) {
    uint64_t runs = ACQUIRE(plate->face->slots[slot]);
    for (int i = 0; runs && i < COUNTERS; i++)
      totals.of[i] += runs * plate->weights->of[slot][i];
  }
  return totals;
}

// Whoever advances `moved` has the difference to add, so each count is added once.
static void move(struct plate *plate, struct profile_counters totals, struct sum *sum) {
  for (int i = 0; i < COUNTERS; i++) {
    uint64_t moved = LOAD(plate->moved[i]);
    while (moved < totals.of[i] && !COMPARE_SWAP(plate->moved[i], moved, totals.of[i])) {
    }
    totals.of[i] = moved < totals.of[i] ? totals.of[i] - moved : 0;
  }
  sum_add(sum, totals);
}

void plates_disarm(struct thread *thread) {
  for (struct plate *plate; (plate = thread->armed_plates);) {
    struct sum *sum = plate->sum;
    thread->armed_plates = plate->next_armed;
    STORE(plate->face->tag, 0);
    move(plate, totals_of(plate), sum);
    STORE(plate->sum, NULL);
  }
}

void plates_withdraw(void) {
  this_thread.plates = &plate_no_cache;
  struct thread *thread = this_thread.record ? thread_lock() : NULL;
  if (!thread)
    return;
  plates_disarm(thread);
  thread_unlock(thread);
}

// A plate that was armed again while it was being read has been moved by its thread.
void plates_collect(void) {
  for (struct plate *plate = ACQUIRE(plates); plate; plate = plate->next) {
    uint64_t armings = ACQUIRE(plate->armings);
    struct sum *sum = ACQUIRE(plate->sum);
    if (!sum)
      continue;
    struct profile_counters totals = totals_of(plate);
    if (armings == LOAD(plate->armings))
      move(plate, totals, sum);
  }
}
