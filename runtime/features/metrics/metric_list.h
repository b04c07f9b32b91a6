// The metrics that PROF_METRICS asks for, and reading them. Each of their values has a slot.
#ifndef PROF_METRIC_LIST_H
#define PROF_METRIC_LIST_H

#include <stdbool.h>

#include "prof.h"

enum { METRIC_SLOTS = 32, METRIC_REASON_BYTES = 240 };

// Bit N stands for slot N.
typedef uint32_t slot_set;
#define SLOT_BIT(slot) ((slot_set)1 << (slot))
#define EACH_SLOT(slot, set)                                                                       \
  for (slot_set left_ = (set), (slot); left_ && ((slot) = __builtin_ctz(left_), 1);                \
       left_ &= left_ - 1)

struct metric {
  struct metric *next;             // in the order in which they were added
  struct prof_metric description;  // with copies of its texts
  uint32_t first_slot, slot_count; // none if it could not be opened
  bool is_claimed, has_reason;
  char reason[METRIC_REASON_BYTES]; // the first failure
};

struct metric_readings {
  slot_set known;
  uint64_t totals[METRIC_SLOTS];
};

// Reads PROF_METRICS and adds the built-in metrics that it names.
void metric_list_start(void);

// prof_metric_add. Not signal-safe.
int metric_list_add(const struct prof_metric *description);

const struct metric *metric_list(void);
const struct metric *metric_list_find(const char *name);

// The names in PROF_METRICS, but for "all". Ends with null.
const char *const *metric_list_asked(void);

// These are signal-safe if the metrics are, and leave errno and the floating-point state alone.
slot_set metric_list_slots(enum prof_metric_scope scope);
void metric_list_read(enum prof_metric_scope scope, struct metric_readings *readings);

#endif
