#include "calls/divert.h"

#include "base/arena.h"
#include "calls/halide.h"
#include "calls/libgomp.h"
#include "calls/libomp.h"
#include "calls/tbb.h"
#include "calls/threads.h"
#include "calls/waits.h"
#include "core/thread.h"

struct answer {
  struct entry entry;
  struct stand_in stand_in; // all null if there is none
};

struct stand_in stand_in_among(const struct stand_in *const *tables, uint64_t symbol) {
  for (; *tables; tables++)
    for (const struct stand_in *each = *tables; each->symbol; each++)
      if (prof_identity(0, each->symbol) == symbol)
        return *each;
  return (struct stand_in){0};
}

// The first match wins. The sandbox's `syscall` passes most numbers on to the waits'.
static struct stand_in search(uint64_t symbol) {
  static const struct stand_in *const tables[] = {thread_stand_ins,
                                                  wait_stand_ins,
                                                  libgomp_stand_ins,
                                                  libomp_stand_ins,
                                                  halide_stand_ins,
                                                  tbb_stand_ins,
                                                  NULL};
  EACH_FEATURE (each, stand_in) {
    struct stand_in found = each->stand_in(symbol);
    if (found.function)
      return found;
  }
  return stand_in_among(tables, symbol);
}

// The thread stays locked until the stand-in starts, so a signal handler that comes in between
// makes its own calls directly and cannot overwrite this one.
static inline void *hand_over(const struct prof_site *site, void *function,
                              const struct stand_in *stand_in) {
  void *replacement = stand_in->function;
  struct thread *thread = replacement ? thread_lock() : NULL;
  if (!thread)
    return NULL;
  thread->diversion = (struct diversion){site, (void (*)(void))function, stand_in->detail};
  return replacement;
}

// Not inlined, so that the usual path saves no registers.
static __attribute__((noinline)) void *divert_first(const struct prof_site *site, void *function,
                                                    uint64_t symbol) {
  struct key key = KEY(symbol, 0, TAG_STAND_IN);
  struct answer *answer = registry_find(key);
  struct stand_in found = answer ? answer->stand_in : search(symbol);
  if (!answer && (answer = arena_allocate(sizeof *answer))) {
    answer->stand_in = found;
    registry_add(&answer->entry, key);
  }
  return hand_over(site, function, &found);
}

void *divert(const struct prof_site *site, void *function, uint64_t symbol) {
  const struct answer *answer = registry_find(KEY(symbol, 0, TAG_STAND_IN));
  if (!answer || !this_thread.record)
    return divert_first(site, function, symbol);
  return hand_over(site, function, &answer->stand_in);
}

// A lock that this thread has just found busy is followed even so; see waits.c.
void *divert_lock(const struct prof_site *site, void *function, uint64_t symbol, void *mutex) {
  const struct thread *thread = this_thread.record;
  bool is_wary =
      thread && thread->contention.calls_left && thread->contention.lock == (uintptr_t)mutex;
  if (!is_wary && mutex && !LOAD(((pthread_mutex_t *)mutex)->__data.__lock))
    return NULL;
  return divert(site, function, symbol);
}

struct diversion divert_take(void) {
  struct diversion diversion = this_thread.record->diversion;
  thread_unlock(this_thread.record);
  return diversion;
}
