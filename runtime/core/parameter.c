#include "core/parameter.h"

#include <stdlib.h>
#include <string.h>

#include "base/warning.h"
#include "core/group.h"
#include "core/thread.h"

// Several threads may work for one invocation, so a slot is claimed by its name.
static void put(struct job *job, struct parameter parameter) {
  for (uint32_t i = 0; i < JOB_MOST_PARAMETERS; i++) {
    struct parameter *slot = &job->parameters[i];
    const struct label *name = NULL;
    if (COMPARE_SWAP(slot->name, name, parameter.name) || name == parameter.name) {
      STORE(slot->text, parameter.text);
      STORE(slot->number_bits, parameter.number_bits);
      STORE(job->has_parameters, true);
      return;
    }
  }
  warning_raise(WARNING_PARAMETER_LIMIT, parameter.name->name);
}

static void set(struct parameter parameter) {
  struct thread *thread = thread_lock();
  if (!thread)
    return;
  NOTIFY(parameter, thread, &parameter);
  struct job *job = job_find(job_invocation(thread->job));
  struct run_stats *stats =
      job || timeline_is_stopped() ? NULL : run_stats_of(thread, &label_process);
  if (job) {
    put(job, parameter);
  } else if (stats) {
    struct platform_float_state floats; // a sum must not raise the program's flags or traps
    platform_hold_floats(&floats);
    run_stats_add_parameter(stats, &parameter);
    platform_restore_floats(&floats);
  }
  thread_unlock(thread);
}

void parameter_set_number(const char *name, double value) {
  set((struct parameter){.name = label_of_name(LABEL_KEY, name), .number = value});
}

void parameter_set_text(const char *name, const char *text) {
  set((struct parameter){.name = label_of_name(LABEL_KEY, name),
                         .text = label_of_name(LABEL_TEXT, text)});
}

uint32_t parameter_read_all(const struct job *job, struct parameter out[JOB_MOST_PARAMETERS]) {
  uint32_t count = 0;
  for (; count < JOB_MOST_PARAMETERS; count++) {
    const struct parameter *slot = &job->parameters[count];
    out[count] = (struct parameter){.name = LOAD(slot->name), .text = LOAD(slot->text)};
    out[count].number_bits = LOAD(slot->number_bits);
    if (!out[count].name)
      break;
  }
  return count;
}

void parameter_drop_all(struct job *job) {
  STORE(job->has_parameters, false);
  for (uint32_t i = 0; i < JOB_MOST_PARAMETERS && LOAD(job->parameters[i].name); i++)
    STORE(job->parameters[i].name, NULL);
}

void parameter_take_all(const struct ended_run *run, uint64_t suspended_ns) {
  struct parameter parameters[JOB_MOST_PARAMETERS];
  uint32_t count = run->stats ? parameter_read_all(run->job, parameters) : 0;
  struct platform_float_state floats;
  platform_hold_floats(&floats);
  for (uint32_t i = 0; i < count; i++) {
    run_stats_add_parameter(run->stats, &parameters[i]);
    group_add_run(run->stats, &parameters[i], run->duration_ns, suspended_ns);
  }
  platform_restore_floats(&floats);
  if (!run->stats || !(run->flags & JOB_KEPT))
    parameter_drop_all(run->job);
}

static int compare(const void *left, const void *right) {
  const struct parameter_stats *a = left;
  const struct parameter_stats *b = right;
  int order = strcmp(a->name->name, b->name->name);
  if (order || !a->text || !b->text)
    return order ? order : !!a->text - !!b->text;
  return strcmp(a->text->name, b->text->name);
}

static double load_number(const double *field) {
  double value;
  __atomic_load(field, &value, __ATOMIC_RELAXED);
  return value;
}

// Copies as many as fit, and returns how many there are.
static size_t gather(const struct pipeline *pipeline, struct parameter_stats *copies, size_t room) {
  size_t count = 0;
  for (const struct run_stats *stats = ACQUIRE(pipeline->thread_stats); stats;
       stats = stats->next) {
    const struct parameter_stats *each =
        run_stats_is_current(stats) ? ACQUIRE(stats->parameters) : NULL;
    for (; each; each = each->next) {
      if (LOAD(each->runs) && count++ < room)
        copies[count - 1] = (struct parameter_stats){.name = each->name,
                                                     .text = each->text,
                                                     .runs = LOAD(each->runs),
                                                     .minimum = load_number(&each->minimum),
                                                     .maximum = load_number(&each->maximum),
                                                     .sum = load_number(&each->sum)};
    }
  }
  return count;
}

static bool summarize(const struct parameter_stats *same, size_t count,
                      struct profile_parameter *out) {
  double sum = 0;
  *out = (struct profile_parameter){.name = strdup(same->name->name),
                                    .text = same->text ? strdup(same->text->name) : NULL,
                                    .minimum = same->minimum,
                                    .maximum = same->maximum};
  for (size_t i = 0; i < count; i++) {
    out->runs += same[i].runs;
    out->minimum = same[i].minimum < out->minimum ? same[i].minimum : out->minimum;
    out->maximum = same[i].maximum > out->maximum ? same[i].maximum : out->maximum;
    sum += same[i].sum;
  }
  out->mean = sum / (double)out->runs;
  return out->name && (out->text || !same->text);
}

bool parameter_summarize(const struct pipeline *pipeline, struct profile_pipeline *out) {
  size_t room = gather(pipeline, NULL, 0);
  struct parameter_stats *all = calloc(room + 1, sizeof *all);
  out->parameters = calloc(room + 1, sizeof *out->parameters);
  bool is_whole = all && out->parameters;
  size_t count = is_whole ? gather(pipeline, all, room) : 0;
  count = count < room ? count : room;
  if (count)
    qsort(all, count, sizeof *all, compare);
  for (size_t first = 0, end = 0; is_whole && first < count; first = end) {
    while (end < count && compare(&all[first], &all[end]) == 0)
      end++;
    is_whole = summarize(&all[first], end - first, &out->parameters[out->parameter_count++]);
  }
  free(all);
  return is_whole;
}
