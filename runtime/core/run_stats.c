#include "core/run_stats.h"

#include "base/arena.h"
#include "base/timeline.h"

struct pipeline pipeline_process = {.label = &label_process};
static struct pipeline *pipelines;

struct pipeline *pipeline_list(void) {
  return ACQUIRE(pipelines);
}

static struct pipeline *pipeline_of(const struct label *label) {
  if (label == &label_process)
    return &pipeline_process;
  struct key key = KEY(label, 0, TAG_PIPELINE);
  struct pipeline *pipeline = registry_find(key);
  if (pipeline)
    return pipeline;
  struct pipeline *fresh = arena_allocate(sizeof *fresh);
  if (!fresh)
    return NULL;
  fresh->label = label;
  // Listed first, in case a signal handler jumps away in between. A spare one stays empty.
  PUSH(pipelines, fresh);
  return registry_add(&fresh->entry, key);
}

bool run_stats_is_current(const struct run_stats *stats) {
  return ACQUIRE(stats->epoch) == LOAD(timeline.epoch);
}

struct run_stats *run_stats_of(const void *owner, const struct label *label) {
  struct run_stats *stats = run_stats_find(owner, label->identity);
  if (stats)
    return stats;
  struct pipeline *pipeline = pipeline_of(label);
  stats = pipeline ? arena_allocate(sizeof *stats) : NULL;
  if (!stats)
    return NULL;
  stats->pipeline = pipeline;
  stats->epoch = LOAD(timeline.epoch);
  times_clear(&stats->times);
  PUSH(pipeline->thread_stats, stats);
  return registry_add(&stats->entry, KEY(owner, label->identity, TAG_STATS));
}

// A reset cannot write to other threads' statistics, so each owner clears its own when it notices.
static __attribute__((noinline)) void clear(struct run_stats *stats) {
  STORE(stats->queries, 0);
  times_clear(&stats->times);
  for (int i = 0; i < SLOWEST_RUNS; i++)
    stats->slowest_ns[i] = 0;
  for (struct parameter_stats *each = stats->parameters; each; each = each->next)
    STORE(each->runs, 0);
  RELEASE(stats->epoch, LOAD(timeline.epoch));
}

static void renew(struct run_stats *stats) {
  if (stats->epoch != LOAD(timeline.epoch))
    clear(stats);
}

// Of n runs in no particular order, only about 10 ln n are ever among a thread's ten slowest.
static bool is_among_slowest(struct run_stats *stats, uint64_t duration_ns) {
  uint64_t *slowest_ns = stats->slowest_ns;
  if (duration_ns < slowest_ns[0])
    return false;
  int at = 0;
  for (; at + 1 < SLOWEST_RUNS && slowest_ns[at + 1] <= duration_ns; at++)
    slowest_ns[at] = slowest_ns[at + 1];
  slowest_ns[at] = duration_ns + 1;
  return true;
}

// The longest run is among the slowest, so one comparison serves for both.
uint32_t run_stats_add_notable_run(struct run_stats *stats, uint64_t duration_ns) {
  renew(stats);
  times_add_run(&stats->times, duration_ns);
  return is_among_slowest(stats, duration_ns) ? JOB_KEPT : 0;
}

void run_stats_add_query(struct run_stats *stats) {
  renew(stats);
  OWNER_ADD(stats->queries, 1);
}

static void store_number(double *field, double value) {
  __atomic_store(field, &value, __ATOMIC_RELAXED);
}

void run_stats_add_parameter(struct run_stats *stats, const struct parameter *parameter) {
  renew(stats);
  struct key key = KEY(stats, parameter->text, parameter->name);
  struct parameter_stats *values = registry_find(key);
  if (!values) {
    values = arena_allocate(sizeof *values);
    if (!values)
      return;
    values->name = parameter->name;
    values->text = parameter->text;
    registry_add(&values->entry, key);
    PUSH(stats->parameters, values);
  }
  double number = parameter->number;
  if (!values->runs || __builtin_isless(number, values->minimum))
    store_number(&values->minimum, number);
  if (!values->runs || __builtin_isgreater(number, values->maximum))
    store_number(&values->maximum, number);
  store_number(&values->sum, values->runs ? values->sum + number : number);
  OWNER_ADD(values->runs, 1);
}
