#include "tally.h"

#include "arena.h"
#include "timeline.h"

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

struct tally *tally_find(const void *owner, uint64_t identity) {
  return registry_find(KEY(owner, identity, TAG_TALLY));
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
  tally->min_ns = UINT64_MAX;
  PUSH(pipeline->tallies, tally);
  return registry_add(&tally->entry, KEY(owner, label->identity, TAG_TALLY));
}

// A reset cannot write to other threads' tallies, so each owner clears its own when it notices.
static __attribute__((noinline)) void clear(struct tally *tally) {
  STORE(tally->queries, 0);
  STORE(tally->min_ns, UINT64_MAX);
  STORE(tally->max_ns, 0);
  for (int i = 0; i < HISTOGRAM_OCTAVES; i++) {
    struct octave *octave = tally->octaves[i];
    for (int step = 0; octave && step < HISTOGRAM_STEPS; step++)
      STORE(octave->runs[step], 0);
    if (octave)
      STORE(octave->wall_ns, 0);
  }
  for (struct parameter_tally *each = tally->parameters; each; each = each->next)
    STORE(each->runs, 0);
  RELEASE(tally->epoch, LOAD(timeline.epoch));
}

static void renew(struct tally *tally) {
  if (tally->epoch != LOAD(timeline.epoch))
    clear(tally);
}

void tally_add_run(struct tally *tally, uint64_t duration_ns) {
  renew(tally);
  uint32_t bucket = histogram_bucket(duration_ns);
  struct octave *octave = tally->octaves[bucket / HISTOGRAM_STEPS];
  if (!octave) {
    octave = arena_allocate((sizeof *octave + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE);
    if (!octave)
      return;
    RELEASE(tally->octaves[bucket / HISTOGRAM_STEPS], octave);
  }
  if (duration_ns < tally->min_ns)
    STORE(tally->min_ns, duration_ns);
  if (duration_ns > tally->max_ns)
    STORE(tally->max_ns, duration_ns);
  OWNER_ADD(octave->wall_ns, duration_ns);
  OWNER_ADD(octave->runs[bucket % HISTOGRAM_STEPS], 1);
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
  struct platform_float_state floats; // a sum must not raise the program's flags or traps
  platform_hold_floats(&floats);
  double number = parameter->number;
  if (!values->runs || __builtin_isless(number, values->minimum))
    store_number(&values->minimum, number);
  if (!values->runs || __builtin_isgreater(number, values->maximum))
    store_number(&values->maximum, number);
  store_number(&values->sum, values->runs ? values->sum + number : number);
  OWNER_ADD(values->runs, 1);
  platform_restore_floats(&floats);
}
