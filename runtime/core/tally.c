#include "core/tally.h"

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
  pipeline = registry_add(&fresh->entry, key);
  if (pipeline == fresh)
    PUSH(pipelines, fresh);
  return pipeline;
}

bool tally_is_current(const struct tally *tally) {
  return ACQUIRE(tally->epoch) == LOAD(timeline.epoch);
}

struct tally *tally_of(const void *owner, const struct label *label) {
  struct tally *tally = tally_find(owner, label->identity);
  if (tally)
    return tally;
  struct pipeline *pipeline = pipeline_of(label);
  tally = pipeline ? arena_allocate(sizeof *tally) : NULL;
  if (!tally)
    return NULL;
  tally->pipeline = pipeline;
  tally->epoch = LOAD(timeline.epoch);
  times_clear(&tally->times);
  PUSH(pipeline->tallies, tally);
  return registry_add(&tally->entry, KEY(owner, label->identity, TAG_TALLY));
}

// A reset cannot write to other threads' tallies, so each owner clears its own when it notices.
static __attribute__((noinline)) void clear(struct tally *tally) {
  STORE(tally->queries, 0);
  times_clear(&tally->times);
  for (int i = 0; i < SLOWEST_RUNS; i++)
    tally->slowest_ns[i] = 0;
  for (struct parameter_tally *each = tally->parameters; each; each = each->next)
    STORE(each->runs, 0);
  RELEASE(tally->epoch, LOAD(timeline.epoch));
}

static void renew(struct tally *tally) {
  if (tally->epoch != LOAD(timeline.epoch))
    clear(tally);
}

// Of n runs in no particular order, only about 10 ln n are ever among a thread's ten slowest.
static bool is_among_slowest(struct tally *tally, uint64_t duration_ns) {
  uint64_t *slowest_ns = tally->slowest_ns;
  if (duration_ns < slowest_ns[0])
    return false;
  int at = 0;
  for (; at + 1 < SLOWEST_RUNS && slowest_ns[at + 1] <= duration_ns; at++)
    slowest_ns[at] = slowest_ns[at + 1];
  slowest_ns[at] = duration_ns + 1;
  return true;
}

// The longest run is among the slowest, so one comparison serves for both.
uint32_t tally_add_notable_run(struct tally *tally, uint64_t duration_ns) {
  renew(tally);
  times_add_run(&tally->times, duration_ns);
  return is_among_slowest(tally, duration_ns) ? JOB_KEPT : 0;
}

void tally_add_query(struct tally *tally) {
  renew(tally);
  OWNER_ADD(tally->queries, 1);
}

static void store_number(double *field, double value) {
  __atomic_store(field, &value, __ATOMIC_RELAXED);
}

void tally_add_parameter(struct tally *tally, const struct parameter *parameter) {
  renew(tally);
  struct key key = KEY(tally, parameter->text, parameter->name);
  struct parameter_tally *values = registry_find(key);
  if (!values) {
    values = arena_allocate(sizeof *values);
    if (!values)
      return;
    values->name = parameter->name;
    values->text = parameter->text;
    registry_add(&values->entry, key);
    PUSH(tally->parameters, values);
  }
  double number = parameter->number;
  if (!values->runs || __builtin_isless(number, values->minimum))
    store_number(&values->minimum, number);
  if (!values->runs || __builtin_isgreater(number, values->maximum))
    store_number(&values->maximum, number);
  store_number(&values->sum, values->runs ? values->sum + number : number);
  OWNER_ADD(values->runs, 1);
}
