#include "core/group.h"

#include "base/arena.h"

enum { MOST_GROUPINGS = 2 * JOB_MOST_PARAMETERS };

static const uint8_t shifts[] = {0, 50, 51, 52, 54, 56, 58, 60};
_Static_assert(sizeof shifts <= sizeof(struct grouping){0}.counts / sizeof(uint32_t),
               "one a level");

// The third words of this file's keys.
static const char tags[GROUP_REST + sizeof shifts + 3];
#define TAG_OF_KIND(kind) (&tags[kind])
#define TAG_OF_LEVEL(level) (&tags[GROUP_REST + 1 + (level)])
#define TAG_GROUPING (&tags[sizeof tags - 2])
#define TAG_GROUP_STATS (&tags[sizeof tags - 1])

static struct grouping *grouping_of(struct pipeline *pipeline, const struct label *name) {
  struct key key = KEY(pipeline, name, TAG_GROUPING);
  struct grouping *grouping = registry_find(key);
  if (grouping || LOAD(pipeline->grouping_count) >= MOST_GROUPINGS)
    return grouping;
  struct grouping *fresh = arena_allocate(sizeof *fresh);
  if (!fresh)
    return NULL;
  fresh->name = name;
  grouping = registry_add(&fresh->entry, key);
  if (grouping == fresh) {
    FETCH_ADD(pipeline->grouping_count, 1);
    PUSH(pipeline->groupings, fresh);
  }
  return grouping;
}

// `count` may be null.
static struct group *new_group(struct grouping *grouping, struct key key, struct group model,
                               uint32_t *count) { // NOLINT(readability-non-const-parameter)
  struct group *fresh = arena_allocate(sizeof *fresh);
  if (!fresh)
    return NULL;
  *fresh = model;
  struct group *group = registry_add(&fresh->entry, key);
  if (group != fresh)
    return group;
  if (count)
    FETCH_ADD(*count, 1);
  PUSH(grouping->groups, fresh);
  return fresh;
}

static struct group *rest_of(struct grouping *grouping) {
  struct key key = KEY(grouping, 0, TAG_OF_KIND(GROUP_REST));
  struct group *group = registry_find(key);
  return group ? group : new_group(grouping, key, (struct group){.kind = GROUP_REST}, NULL);
}

static struct group *group_of_text(struct grouping *grouping, const struct label *text) {
  struct key key = KEY(grouping, text, TAG_OF_KIND(GROUP_TEXT));
  struct group *group = registry_find(key);
  if (group || LOAD(grouping->text_count) >= GROUP_MOST_VALUES)
    return group ? group : rest_of(grouping);
  return new_group(grouping, key, (struct group){.kind = GROUP_TEXT, .text = text},
                   &grouping->text_count);
}

// The last level has sixteen ranges, so it never fills.
static struct group *group_of_number(struct grouping *grouping, double number) {
  for (;;) {
    uint32_t level = LOAD(grouping->level);
    struct key key = KEY(grouping, slices_range(number, shifts[level]), TAG_OF_LEVEL(level));
    struct group *group = registry_find(key);
    if (group)
      return group;
    if (LOAD(grouping->counts[level]) < GROUP_MOST_VALUES)
      return new_group(grouping, key, (struct group){.number = number, .shift = shifts[level]},
                       &grouping->counts[level]);
    COMPARE_SWAP(grouping->level, level, level + 1);
  }
}

struct group *group_of(struct pipeline *pipeline, const struct parameter *parameter) {
  struct grouping *grouping = grouping_of(pipeline, parameter->name);
  if (!grouping)
    return NULL;
  if (parameter->text)
    return group_of_text(grouping, parameter->text);
  return __builtin_isfinite(parameter->number) ? group_of_number(grouping, parameter->number)
                                               : rest_of(grouping);
}

static struct group_stats *stats_in(struct group *group, const struct run_stats *owner) {
  struct key key = KEY(group, owner, TAG_GROUP_STATS);
  struct group_stats *stats = registry_find(key);
  if (stats || !(stats = arena_allocate(sizeof *stats)))
    return stats;
  stats->epoch = UINT64_MAX;
  PUSH(group->thread_stats, stats);
  return registry_add(&stats->entry, key);
}

void group_add_run(struct run_stats *stats, const struct parameter *parameter, uint64_t duration_ns,
                   uint64_t suspended_ns) {
  struct group *group = group_of(stats->pipeline, parameter);
  struct group_stats *own = group ? stats_in(group, stats) : NULL;
  if (!own)
    return;
  bool is_first = own->epoch != stats->epoch;
  double number = parameter->number;
  if (is_first) {
    times_clear(&own->times);
    STORE(own->suspended_ns[0], 0);
    STORE(own->suspended_ns[1], 0);
  }
  if (is_first || __builtin_isless(number, own->minimum))
    __atomic_store(&own->minimum, &number, __ATOMIC_RELAXED);
  if (is_first || __builtin_isgreater(number, own->maximum))
    __atomic_store(&own->maximum, &number, __ATOMIC_RELAXED);
  times_add_run(&own->times, duration_ns);
  if (suspended_ns)
    OWNER_ADD(own->suspended_ns[run_is_long(duration_ns)], suspended_ns);
  if (is_first)
    RELEASE(own->epoch, stats->epoch);
}
