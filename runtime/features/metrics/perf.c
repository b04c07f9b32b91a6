// Hardware events of each thread, in user mode. They form one group, so that the kernel counts them
// at the same times and their ratios hold even when it multiplexes.
#include <errno.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/arena.h"
#include "core/thread.h"
#include "features/lines/perf_probe.h"
#include "features/metrics/built_in.h"
#include "features/metrics/descriptor.h"

struct perf_choice perf_choices[PERF_EVENTS] = {{PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
                                                {PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
                                                {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES}};

struct event {
  int descriptor; // -1 if it could not be opened
  uint64_t id;
};

// Goes with a thread's record, so a later thread closes the events of one that has gone.
struct group {
  struct entry entry;
  long owner; // a thread id; 0 for none
  const char *failure;
  struct event events[PERF_EVENTS];
  struct perf_progress progress;
};

int perf_advance(struct perf_progress *progress, uint64_t enabled_ns, uint64_t running_ns,
                 const uint64_t *counts) {
  uint64_t wanted_ns = enabled_ns - progress->enabled_ns;
  uint64_t ran_ns = running_ns - progress->running_ns;
  if (wanted_ns && !ran_ns)
    return 0;
  double factor = wanted_ns > ran_ns ? (double)wanted_ns / (double)ran_ns : 1;
  for (int i = 0; i < PERF_EVENTS; i++) {
    progress->scaled[i] += (uint64_t)((double)(counts[i] - progress->counts[i]) * factor);
    progress->counts[i] = counts[i];
  }
  progress->enabled_ns = enabled_ns;
  progress->running_ns = running_ns;
  return 1;
}

static const char *explain(int error) {
  switch (error) {
  case ENOENT:
  case ENODEV:
  case EOPNOTSUPP:
    return "the kernel has no hardware counter for it, as in most virtual machines";
  case EACCES:
  case EPERM:
    return "perf_event_open is not permitted: it needs kernel.perf_event_paranoid of 2 or less, "
           "and no seccomp filter against it";
  case ENOSYS:
    return "this kernel has no perf_event_open";
  case EMFILE:
  case ENFILE:
    return "too few descriptors are left for three a thread; raise ulimit -n";
  default:
    return "perf_event_open refused the event";
  }
}

static const char *open_event(struct perf_choice choice, int leader, struct event *event) {
  struct perf_event_attr attributes = {.type = choice.type,
                                       .size = sizeof attributes,
                                       .config = choice.config,
                                       .read_format = PERF_FORMAT_GROUP |
                                                      PERF_FORMAT_TOTAL_TIME_ENABLED |
                                                      PERF_FORMAT_TOTAL_TIME_RUNNING,
                                       .disabled = leader < 0,
                                       .exclude_kernel = 1,
                                       .exclude_hv = 1};
  long opened = syscall(SYS_perf_event_open, &attributes, 0, -1, leader, PERF_FLAG_FD_CLOEXEC);
  event->descriptor = opened < 0 ? -1 : descriptor_keep((int)opened);
  if (event->descriptor < 0)
    return explain(errno);
  ioctl(event->descriptor, PERF_EVENT_IOC_ID, &event->id);
  return NULL;
}

static bool is_ours(const struct event *event) {
  uint64_t id = 0;
  return event->descriptor >= 0 && ioctl(event->descriptor, PERF_EVENT_IOC_ID, &id) == 0 &&
         id == event->id;
}

static void open_group(struct group *group, long owner) {
  for (int i = 0; group->owner && i < PERF_EVENTS; i++)
    if (is_ours(&group->events[i]))
      descriptor_release(group->events[i].descriptor);
  group->owner = owner;
  group->progress = (struct perf_progress){0};
  group->failure = open_event(perf_choices[0], -1, &group->events[0]);
  int leader = group->events[0].descriptor;
  for (int i = 1; i < PERF_EVENTS; i++) {
    group->events[i].descriptor = -1;
    const char *failure =
        leader < 0 ? NULL : open_event(perf_choices[i], leader, &group->events[i]);
    group->failure = failure ? failure : group->failure;
  }
  if (leader >= 0)
    ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
}

// Null without memory.
static struct group *own_group(void) {
  struct key key = KEY(this_thread.record, 0, perf_choices);
  struct group *group = registry_find(key);
  if (!group && (group = arena_allocate(sizeof *group)))
    group = registry_add(&group->entry, key);
  long owner = syscall(SYS_gettid);
  if (group && group->owner != owner)
    open_group(group, owner);
  return group;
}

static const char *open_perf(void *unused) {
  (void)unused;
  if (perf_probe_is_fatal())
    return "a seccomp filter forbids perf_event_open";
  struct event trial;
  const char *failure = open_event(perf_choices[0], -1, &trial);
  descriptor_release(trial.descriptor);
  return failure;
}

static const char *read_perf(void *unused, uint64_t *totals) {
  (void)unused;
  struct group *group = own_group();
  if (!group || group->events[0].descriptor < 0)
    return group ? group->failure : "out of memory";
  struct {
    uint64_t count, enabled_ns, running_ns, values[PERF_EVENTS];
  } given = {0};
  if (!is_ours(&group->events[0]) ||
      syscall(SYS_read, group->events[0].descriptor, &given, sizeof given) <= 0)
    return "the program closed the counters' descriptors";
  uint64_t counts[PERF_EVENTS] = {0};
  uint64_t members = 0;
  for (int i = 0; i < PERF_EVENTS; i++)
    counts[i] = group->events[i].descriptor < 0 ? 0 : given.values[members++];
  if (members != given.count)
    return "the program closed the counters' descriptors";
  if (!perf_advance(&group->progress, given.enabled_ns, given.running_ns, counts))
    return "other users had the hardware counters for the whole of a run";
  for (int i = 0; i < PERF_EVENTS; i++)
    if (group->events[i].descriptor >= 0)
      totals[i] = group->progress.scaled[i];
  return group->failure;
}

const struct prof_metric perf_metric = {
    .name = "perf",
    .scope = PROF_METRIC_THREAD,
    .open = open_perf,
    .read = read_perf,
    .values = {{.name = "cycles"}, {.name = "instructions"}, {.name = "cache misses"}}};
