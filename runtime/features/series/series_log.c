#include "features/series/series_log.h"

#include "base/arena.h"
#include "features/heap/heap_count.h"

uint64_t series_origin_ns;

static bool is_within(enum series_unit unit, uint64_t at) {
  return at >= series_plan.start[unit] && at < series_plan.end[unit];
}

// Numbering the runs is the one write that threads share, so it is done only where it is needed.
static uint64_t position_of(struct pipeline *pipeline, uint64_t end_ns) {
  if (!is_within(SERIES_NS, end_ns))
    return SERIES_OUTSIDE;
  bool is_numbered = series_plan.unit == SERIES_RUNS || series_plan.start[SERIES_RUNS] ||
                     series_plan.end[SERIES_RUNS] != UINT64_MAX;
  uint64_t number = is_numbered ? FETCH_ADD(series_of_pipeline(pipeline)->numbered_runs, 1) : 0;
  if (!is_within(SERIES_RUNS, number))
    return SERIES_OUTSIDE;
  return (series_plan.unit == SERIES_RUNS ? number : end_ns) - series_plan.start[series_plan.unit];
}

// The leaves form one list: from `spare_leaf` those that the collector is done with, from
// `unread_leaf` those that it is yet to take, and last `open_leaf`.
static struct series_leaf *blank_leaf(struct run_stats *stats) {
  struct series_leaf *leaf = series_of_stats(stats)->spare_leaf;
  if (leaf && leaf != ACQUIRE(series_of_stats(stats)->unread_leaf))
    series_of_stats(stats)->spare_leaf = leaf->next;
  else if (!(leaf = arena_allocate(sizeof *leaf)))
    return NULL;
  leaf->next = NULL;
  leaf->totals = (struct bin_totals){.from_ns = UINT64_MAX};
  times_clear(&leaf->times);
  return leaf;
}

static struct series_leaf *turn(struct run_stats *stats, uint64_t position) {
  struct series_leaf *leaf = blank_leaf(stats);
  if (!leaf)
    return NULL;
  uint64_t width = series_plan_width(series_plan.unit, position);
  leaf->epoch = stats->epoch;
  leaf->position = position;
  leaf->from = position - (position % width);
  leaf->until = leaf->from + width;
  if (series_of_stats(stats)->open_leaf) {
    RELEASE(series_of_stats(stats)->open_leaf->next, leaf);
    RELEASE(series_of_pipeline(stats->pipeline)->has_turned_leaves, true);
  } else {
    series_of_stats(stats)->spare_leaf = leaf;
    RELEASE(series_of_stats(stats)->unread_leaf, leaf);
  }
  return series_of_stats(stats)->open_leaf = leaf;
}

static void add_heap(struct profile_heap *sum, struct profile_heap heap) {
  OWNER_ADD(sum->allocations, heap.allocations);
  OWNER_ADD(sum->bytes, heap.bytes);
  if (heap.peak_bytes > sum->peak_bytes)
    STORE(sum->peak_bytes, heap.peak_bytes);
}

bool series_log_run(struct run_stats *stats, struct job *job, uint64_t duration_ns) {
  uint64_t origin_ns = LOAD(series_origin_ns);
  uint64_t start_ns = LOAD(job->start_ns) > origin_ns ? LOAD(job->start_ns) - origin_ns : 0;
  uint64_t position = series_of_job(job)->position =
      position_of(stats->pipeline, start_ns + duration_ns);
  if (position == SERIES_OUTSIDE)
    return false;
  struct series_leaf *leaf = series_of_stats(stats)->open_leaf;
  bool turns =
      !leaf || leaf->epoch != stats->epoch || position < leaf->from || position >= leaf->until;
  if (turns && !(leaf = turn(stats, position))) {
    series_of_job(job)->position = SERIES_OUTSIDE;
    return false;
  }
  if (start_ns < leaf->totals.from_ns)
    STORE(leaf->totals.from_ns, start_ns);
  STORE(leaf->totals.to_ns, start_ns + duration_ns);
  times_add_run(&leaf->times, duration_ns);
  if (LOAD(job->counts))
    add_heap(&leaf->totals.heap, heap_count_totals(ACQUIRE(job->counts)));
  return turns;
}

void series_log_measures(struct run_stats *stats, const struct job *job,
                         const struct profile_measures *measures) {
  if (!series_plan.is_on || series_of_job(job)->position == SERIES_OUTSIDE)
    return;
  struct profile_measures *sum = &series_of_stats(stats)->open_leaf->totals.measures;
  for (int i = 0; i < COUNTERS; i++)
    OWNER_ADD(sum->counters.of[i], measures->counters.of[i]);
  if (!measures->has_energy)
    return;
  struct platform_float_state floats; // a sum must not raise the program's flags or traps
  platform_hold_floats(&floats);
  double energy_j = sum->energy_j + measures->energy_j;
  __atomic_store(&sum->energy_j, &energy_j, __ATOMIC_RELAXED);
  STORE(sum->has_energy, true);
  platform_restore_floats(&floats);
}

struct bin_totals series_log_read(const struct series_leaf *leaf) {
  const struct bin_totals *from = &leaf->totals;
  struct bin_totals copy = {
      LOAD(from->from_ns),
      LOAD(from->to_ns),
      {LOAD(from->heap.allocations), LOAD(from->heap.bytes), LOAD(from->heap.peak_bytes)},
      {.has_energy = LOAD(from->measures.has_energy)}};
  __atomic_load(&from->measures.energy_j, &copy.measures.energy_j, __ATOMIC_RELAXED);
  for (int i = 0; i < COUNTERS; i++)
    copy.measures.counters.of[i] = LOAD(from->measures.counters.of[i]);
  return copy;
}
