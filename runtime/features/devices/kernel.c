#include "features/devices/kernel.h"

#include <errno.h>

#include "base/warning.h"
#include "features/devices/device_count.h"
#include "features/devices/device_trace.h"

enum { MOST_PENDING = 16384, COLLECT_EVERY = 64, FEW_UNFINISHED = 16, MOST_READS = 4 };
enum state { FREE, HELD, PENDING }; // whoever makes a slot HELD has it alone

static struct launch {
  struct kernel_events events;
  struct count *count;
  uint64_t epoch;
} launches[MOST_PENDING];
static struct trace_kernel traced[MOST_PENDING];
static uint8_t states[MOST_PENDING];
static uint32_t slots_used, pending_count, launch_count, collection_count;

static bool take(uint32_t slot, uint8_t from) {
  return LOAD(states[slot]) == from && COMPARE_SWAP(states[slot], from, HELD);
}

static bool add_pending(struct count *count, const struct kernel_events *events) {
  uint32_t slot = 0;
  while (slot < MOST_PENDING && !take(slot, FREE))
    slot++;
  if (slot == MOST_PENDING) {
    warning_raise(WARNING_KERNEL_LIMIT, NULL);
    return false;
  }
  for (uint32_t used = LOAD(slots_used);
       used <= slot && !COMPARE_SWAP(slots_used, used, slot + 1);) {
  }
  launches[slot] = (struct launch){*events, count, LOAD(timeline.epoch)};
  TRACE(trace_kernel_launched(&traced[slot], &count->subject));
  FETCH_ADD(pending_count, 1);
  RELEASE(states[slot], PENDING);
  return true;
}

void kernel_launched(const char *name, const char *device, const struct kernel_events *events) {
  if (FETCH_ADD(launch_count, 1) % COLLECT_EVERY == 0)
    kernel_collect(false);
  struct count *count = device_count_launch(name, device);
  if (!events)
    return;
  bool is_retained = count && count_retain(count->set);
  if (is_retained && add_pending(count, events))
    return;
  if (is_retained)
    count_release(count->set);
  events->release(events);
}

bool kernel_any_is_pending(void) {
  return LOAD(pending_count) != 0;
}

static bool finish(uint32_t slot) {
  const struct launch *launch = &launches[slot];
  uint64_t ns = 0;
  if (!launch->events.read(&launch->events, &ns)) {
    __atomic_store_n(&states[slot], PENDING, __ATOMIC_SEQ_CST);
    return false;
  }
  TRACE(trace_kernel_finished(&traced[slot], &launch->events, ns));
  launch->events.release(&launch->events);
  if (launch->epoch == LOAD(timeline.epoch))
    device_count_kernel_time(launch->count, ns);
  count_release(launch->count->set);
  FETCH_ADD(pending_count, -1);
  RELEASE(states[slot], FREE);
  return true;
}

// A thread that has just waited for this kernel passes over a slot that is held, so the holder
// reads again if any collection began meanwhile.
static bool is_unfinished(uint32_t slot) {
  for (int reads = 0; reads < MOST_READS; reads++) {
    uint32_t seen = ACQUIRE(collection_count);
    if (!take(slot, PENDING) || finish(slot))
      return false;
    if (seen == __atomic_load_n(&collection_count, __ATOMIC_SEQ_CST))
      break;
  }
  return true;
}

static __attribute__((noinline)) void collect_pending(bool is_thorough) {
  int saved = errno;
  __atomic_fetch_add(&collection_count, 1, __ATOMIC_SEQ_CST);
  uint32_t unfinished = 0;
  for (uint32_t slot = 0; slot < LOAD(slots_used) && kernel_any_is_pending(); slot++)
    if (is_unfinished(slot) && !is_thorough && ++unfinished == FEW_UNFINISHED)
      break;
  errno = saved;
}

void kernel_collect(bool is_thorough) {
  if (kernel_any_is_pending())
    collect_pending(is_thorough);
}

void kernel_forget_all(void) {
  for (uint32_t slot = 0; slot < slots_used; slot++) {
    if (states[slot] == PENDING)
      count_release(launches[slot].count->set);
    states[slot] = FREE;
  }
  slots_used = pending_count = 0;
}
