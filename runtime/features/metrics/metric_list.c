#include "features/metrics/metric_list.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/atomic.h"
#include "base/host_state.h"
#include "base/output.h"
#include "features/metrics/built_in.h"
#include "features/metrics/metric.h"

enum { MOST_ASKED = 64, MOST_TEXT_BYTES = 128 };
#define UNREAD UINT64_MAX

static const char *asked[MOST_ASKED + 1];
static bool is_all_asked;
static struct metric *metrics;
static uint32_t slot_count;
static slot_set slots_of[2]; // by scope

const struct metric *metric_list(void) {
  return ACQUIRE(metrics);
}

const char *const *metric_list_asked(void) {
  return asked;
}

slot_set metric_list_slots(enum prof_metric_scope scope) {
  return ACQUIRE(slots_of[scope]);
}

const struct metric *metric_list_find(const char *name) {
  const struct metric *metric = metric_list();
  while (metric && strcasecmp(metric->description.name, name) != 0)
    metric = ACQUIRE(metric->next);
  return metric;
}

static bool is_named(const char *name) {
  for (const char *const *each = asked; *each; each++)
    if (strcasecmp(*each, name) == 0)
      return true;
  return false;
}

static void note_reason(struct metric *metric, const char *reason) {
  if (!reason || LOAD(metric->is_claimed) || EXCHANGE(metric->is_claimed, true))
    return;
  memcpy(metric->reason, reason, strnlen(reason, sizeof metric->reason - 1));
  RELEASE(metric->has_reason, true);
}

static void read_metric(struct metric *metric, struct metric_readings *readings) {
  uint64_t totals[PROF_METRIC_VALUES];
  for (int i = 0; i < PROF_METRIC_VALUES; i++)
    totals[i] = UNREAD;
  note_reason(metric, metric->description.read(metric->description.context, totals));
  for (uint32_t i = 0; i < metric->slot_count; i++) {
    readings->totals[metric->first_slot + i] = totals[i];
    if (totals[i] != UNREAD)
      readings->known |= SLOT_BIT(metric->first_slot + i);
  }
}

void metric_list_read(enum prof_metric_scope scope, struct metric_readings *readings) {
  readings->known = 0;
  if (!metric_list_slots(scope))
    return;
  int saved = errno;
  struct platform_float_state floats;
  platform_hold_floats(&floats);
  for (struct metric *metric = ACQUIRE(metrics); metric; metric = ACQUIRE(metric->next))
    if (metric->slot_count && metric->description.scope == scope)
      read_metric(metric, readings);
  platform_restore_floats(&floats);
  errno = saved;
}

static const char *copy_text(const char *text) {
  const char *copy = text ? strndup(text, MOST_TEXT_BYTES) : NULL;
  return copy ? copy : "";
}

// Returns how many values it has.
static uint32_t copy_description(const struct prof_metric *from, struct prof_metric *to) {
  *to = *from;
  to->name = copy_text(from->name);
  uint32_t count = 0;
  for (; count < PROF_METRIC_VALUES && from->values[count].name; count++) {
    double scale = from->values[count].scale;
    to->values[count] =
        (struct prof_metric_value){copy_text(from->values[count].name),
                                   copy_text(from->values[count].unit), scale > 0 ? scale : 1};
  }
  return count;
}

static const char *open_metric(struct metric *metric, uint32_t count) {
  const struct prof_metric *description = &metric->description;
  if (!count || !description->read ||
      (description->scope != PROF_METRIC_THREAD && description->scope != PROF_METRIC_SHARED))
    return "prof_metric_add needs a scope, a read function and a named value";
  const char *failure = description->open ? description->open(description->context) : NULL;
  if (failure)
    return failure;
  metric->first_slot = LOAD(slot_count);
  do {
    if (metric->first_slot + count > METRIC_SLOTS)
      return "the metrics asked for have more than the limit of 32 values";
  } while (!COMPARE_SWAP(slot_count, metric->first_slot, metric->first_slot + count));
  metric->slot_count = count;
  return NULL;
}

// False if another thread has just added the name.
static bool append(struct metric *metric) {
  struct metric **end = &metrics;
  for (struct metric *other = NULL; !COMPARE_SWAP(*end, other, metric); other = NULL) {
    if (strcasecmp(other->description.name, metric->description.name) == 0)
      return false;
    end = &other->next;
  }
  return true;
}

static bool add(const struct prof_metric *description) {
  struct metric *metric = metric_list_find(description->name) ? NULL : calloc(1, sizeof *metric);
  if (!metric)
    return false;
  note_reason(metric, open_metric(metric, copy_description(description, &metric->description)));
  if (!append(metric) || !metric->slot_count)
    return false; // NOLINT(clang-analyzer-unix.Malloc): metrics are never freed
  __atomic_fetch_or(&slots_of[metric->description.scope],
                    (SLOT_BIT(metric->slot_count) - 1) << metric->first_slot, __ATOMIC_RELEASE);
  metric_turn_on();
  return true;
}

int metric_list_add(const struct prof_metric *description) {
  if (!description || !description->name || !(is_all_asked || is_named(description->name)))
    return 0;
  struct host_state host_state;
  host_state_save(&host_state);
  bool is_added = add(description);
  host_state_restore(&host_state);
  return is_added;
}

static void parse_names(char *text) {
  size_t count = 0;
  for (const char *name; (name = strsep(&text, ", \t\r\n"));) {
    if (!*name || is_named(name) || !strcasecmp(name, "off") || !strcasecmp(name, "none"))
      continue;
    if (strcasecmp(name, "all") == 0) {
      is_all_asked = true;
    } else if (count < MOST_ASKED) {
      asked[count++] = name;
    } else {
      output_warn("PROF_METRICS has more than %d names; the rest are left out.", MOST_ASKED);
      return;
    }
  }
}

void metric_list_start(void) {
  static char *names;
  const char *variable = secure_getenv("PROF_METRICS");
  if (!variable || !(names = strdup(variable)))
    return;
  parse_names(names);
  metric_list_add(&rusage_metric);
  metric_list_add(&perf_metric);
  metric_list_add(&rapl_metric);
}
