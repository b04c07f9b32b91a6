#include "core/feature.h"

_Alignas(64) struct observers observers;

static void add_handler(void **handlers, void *handler) {
  for (int i = 0; handler && i < MOST_OBSERVERS; i++) {
    void *seen = NULL;
    if (COMPARE_SWAP(handlers[i], seen, handler) || seen == handler)
      return;
  }
}

void observer_add(const struct observer *observer) {
#define ADD(event, parameters) add_handler((void **)observers.event, (void *)observer->event);
  OBSERVER_EVENTS(ADD)
#undef ADD
}

bool features_prepare(void) {
  static const uint32_t rooms[RECORD_KINDS] = {THREAD_ROOM, JOB_ROOM, STATS_ROOM, PIPELINE_ROOM};
  for (int kind = 0; kind < RECORD_KINDS; kind++) {
    uint32_t used = 0;
    EACH_FEATURE (each, bytes[kind]) {
      each->offsets[kind] = used;
      used += (each->bytes[kind] + sizeof(void *) - 1) & -sizeof(void *);
    }
    if (used > rooms[kind])
      return false;
  }
  EACH_FEATURE (each, observer)
    observer_add(each->observer);
  return true;
}
