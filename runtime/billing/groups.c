#include "billing/groups.h"

#include <stdlib.h>
#include <string.h>

#include "base/timeline.h"
#include "billing/figures.h"
#include "billing/rescale.h"
#include "core/group.h"
#include "core/parameter.h"
#include "sampler/pool.h"

void groups_fold(const struct folded_run *run) {
  struct parameter parameters[JOB_MOST_PARAMETERS];
  uint32_t count = run->samples->count ? parameter_read_all(run->job, parameters) : 0;
  for (uint32_t i = 0; i < count; i++) {
    struct group *group = group_of(run->job->pipeline, &parameters[i]);
    if (group && (group->samples || (group->samples = pool_allocate(sizeof *group->samples))))
      slice_add_run(group->samples, run);
  }
}

void groups_reset(const struct pipeline *pipeline) {
  for (const struct grouping *each = ACQUIRE(pipeline->groupings); each; each = each->next)
    for (const struct group *group = ACQUIRE(each->groups); group; group = group->next)
      if (group->samples)
        slice_clear(group->samples);
}

// The groups of one parameter as they were at one moment, and the widest range among them.
struct members {
  const struct group *first;
  size_t count;
  uint32_t shift;
};

static struct members members_of(const struct grouping *grouping) {
  struct members members = {.first = ACQUIRE(grouping->groups)};
  for (const struct group *group = members.first; group; group = group->next, members.count++)
    if (group->shift > members.shift)
      members.shift = group->shift;
  return members;
}

static bool are_joined(const struct group *a, const struct group *b, uint32_t shift) {
  return a == b || (a->kind == GROUP_NUMBERS && b->kind == GROUP_NUMBERS &&
                    slices_range(a->number, shift) == slices_range(b->number, shift));
}

static bool is_first_of_range(struct members members, const struct group *group) {
  const struct group *first = members.first;
  while (!are_joined(first, group, members.shift))
    first = first->next;
  return first == group;
}

static void add_thread_stats(const struct pipeline *pipeline, const struct group *group,
                             struct durations *sum, struct slice *samples,
                             struct profile_group *out) {
  for (const struct group_stats *stats = ACQUIRE(group->thread_stats); stats; stats = stats->next) {
    if (ACQUIRE(stats->epoch) != timeline.epoch)
      continue;
    double minimum;
    double maximum;
    __atomic_load(&stats->minimum, &minimum, __ATOMIC_RELAXED);
    __atomic_load(&stats->maximum, &maximum, __ATOMIC_RELAXED);
    out->minimum = minimum < out->minimum ? minimum : out->minimum;
    out->maximum = maximum > out->maximum ? maximum : out->maximum;
    durations_add(sum, &stats->times);
    rescale_bill_suspended(pipeline, &samples->short_runs, LOAD(stats->suspended_ns[0]));
    rescale_bill_suspended(pipeline, &samples->long_runs, LOAD(stats->suspended_ns[1]));
  }
}

// Joins a group and those after it in its range. `out` has its shift.
static bool put_figures(const struct pipeline *pipeline, const struct group *first,
                        struct durations *sum, struct profile_group *out) {
  struct slice samples = {0};
  durations_clear(sum);
  for (const struct group *group = first; group; group = group->next) {
    if (!are_joined(first, group, out->shift))
      continue;
    add_thread_stats(pipeline, group, sum, &samples, out);
    if (group->samples)
      slice_add(&samples, group->samples);
  }
  bool is_whole = figures_put_times(sum, 0, HISTOGRAM_BUCKETS, &out->slice) &&
                  figures_put_samples(pipeline, &samples, &out->slice);
  slice_clear(&samples);
  return is_whole;
}

static bool put_grouping(const struct pipeline *pipeline, const struct grouping *grouping,
                         struct durations *scratch, struct profile_slices *out) {
  struct members members = members_of(grouping);
  void *larger =
      reallocarray(out->groups, out->group_count + members.count + 1, sizeof *out->groups);
  if (!larger)
    return false;
  out->groups = larger;
  for (const struct group *group = members.first; group; group = group->next) {
    if (!is_first_of_range(members, group))
      continue;
    struct profile_group *to = &out->groups[out->group_count++];
    *to = (struct profile_group){.parameter = strdup(grouping->name->name),
                                 .kind = group->kind,
                                 .text = group->text ? strdup(group->text->name) : NULL,
                                 .minimum = __builtin_inf(),
                                 .maximum = -__builtin_inf(),
                                 .shift = members.shift};
    if (!to->parameter || (group->text && !to->text) || !put_figures(pipeline, group, scratch, to))
      return false;
    if (!to->slice.runs)
      slices_free_group(&out->groups[--out->group_count]);
  }
  return true;
}

bool groups_put(const struct pipeline *pipeline, struct durations *scratch,
                struct profile_slices *out) {
  for (const struct grouping *each = ACQUIRE(pipeline->groupings); each; each = each->next)
    if (!put_grouping(pipeline, each, scratch, out))
      return false;
  slices_sort_groups(out);
  return true;
}
