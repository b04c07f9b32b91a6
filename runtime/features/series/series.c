#include "features/series/series.h"

#include <stdlib.h>

#include "base/arena.h"
#include "billing/figures.h"
#include "features/heap/heap_count.h"
#include "features/series/measures.h"

struct bin {
  struct bin_totals totals;
  struct slice samples;
  struct times times;
};

struct series {
  uint64_t width;
  uint32_t count;     // up to the last in use
  struct bin *bins[]; // as many as the buffer holds; null until first used, and then kept
};

static struct {
  uint64_t now_ns;          // since the origin, at the last advance
  uint64_t until_ns;        // when the present bin ends, or the wait for the first
  struct profile_heap heap; // when the present bin began
  uint64_t held_bytes;      // the most seen since
} process;

static enum series_unit unit_of(const struct pipeline *pipeline) {
  return pipeline == &pipeline_process ? SERIES_NS : series_plan.unit;
}

static void add_totals(struct bin_totals *to, struct bin_totals from) {
  to->from_ns = from.from_ns < to->from_ns ? from.from_ns : to->from_ns;
  to->to_ns = from.to_ns > to->to_ns ? from.to_ns : to->to_ns;
  profile_add_heap(&to->heap, from.heap);
  slices_add_measures(&to->measures, &from.measures);
}

static void clear_bin(struct bin *bin) {
  bin->totals = (struct bin_totals){.from_ns = UINT64_MAX};
  slice_clear(&bin->samples);
  times_clear(&bin->times);
}

static void swap(struct bin **a, struct bin **b) {
  struct bin *first = *a;
  *a = *b;
  *b = first;
}

static void halve(struct series *series) {
  for (size_t i = 0; i < series->count; i += 2) {
    struct bin **pair = &series->bins[i];
    if (!pair[0])
      swap(&pair[0], &pair[1]);
    if (pair[1]) {
      add_totals(&pair[0]->totals, pair[1]->totals);
      slice_add(&pair[0]->samples, &pair[1]->samples);
      times_add(&pair[0]->times, &pair[1]->times);
      clear_bin(pair[1]);
    }
    swap(&series->bins[i / 2], &pair[0]);
  }
  series->count = (series->count + 1) / 2;
  series->width *= 2;
}

// Null without memory.
static struct bin *bin_at(struct pipeline *pipeline, uint64_t position) {
  struct series *series = series_of_pipeline(pipeline)->series;
  if (!series) {
    series = arena_allocate(sizeof *series + (series_plan.buffer * sizeof(struct bin *)));
    if (!(series_of_pipeline(pipeline)->series = series))
      return NULL;
    series->width = series_plan.width[unit_of(pipeline)];
  }
  while (position / series->width >= series_plan.buffer)
    halve(series);
  uint32_t index = (uint32_t)(position / series->width);
  if (!series->bins[index] && (series->bins[index] = arena_allocate(sizeof(struct bin))))
    clear_bin(series->bins[index]);
  if (index >= series->count)
    series->count = index + 1;
  return series->bins[index];
}

// Afterwards each thread has one unread leaf, and there is a bin for it.
static void take_leaves(struct pipeline *pipeline) {
  for (struct run_stats *stats = ACQUIRE(pipeline->thread_stats); stats; stats = stats->next) {
    for (struct series_leaf *leaf = ACQUIRE(series_of_stats(stats)->unread_leaf), *next; leaf;
         leaf = next) {
      struct bin *bin = leaf->epoch == timeline.epoch ? bin_at(pipeline, leaf->position) : NULL;
      if (!(next = ACQUIRE(leaf->next)))
        break;
      if (bin) {
        add_totals(&bin->totals, leaf->totals);
        times_add(&bin->times, &leaf->times);
      }
      RELEASE(series_of_stats(stats)->unread_leaf, next);
    }
  }
}

void series_fold(const struct folded_run *run) {
  struct pipeline *pipeline = run->job->pipeline;
  if (LOAD(series_of_pipeline(pipeline)->has_turned_leaves) &&
      EXCHANGE(series_of_pipeline(pipeline)->has_turned_leaves, false))
    take_leaves(pipeline);
  uint64_t position = series_of_job(run->job)->position;
  struct bin *bin = position == SERIES_OUTSIDE ? NULL : bin_at(pipeline, position);
  if (bin)
    slice_add_run(&bin->samples, run);
}

// The bin of the instant before `ns`, or of the very first. Null outside the window.
static struct bin *process_bin(uint64_t ns) {
  uint64_t start_ns = series_plan.start[SERIES_NS];
  ns += !ns;
  bool is_inside = ns > start_ns && ns <= series_plan.end[SERIES_NS];
  return is_inside ? bin_at(&pipeline_process, ns - start_ns - 1) : NULL;
}

// The peak is exact in a bin that set a new one, and otherwise the most that a tick saw.
static struct profile_heap heap_of_present_bin(struct profile_heap now) {
  return (struct profile_heap){
      now.allocations - process.heap.allocations, now.bytes - process.heap.bytes,
      now.peak_bytes > process.heap.peak_bytes ? now.peak_bytes : process.held_bytes};
}

// Moves what the process has done since the last time into the bin of the last advance.
static void settle_process(void) {
  struct profile_heap heap = heap_count_totals(count_set_of_pipeline(&pipeline_process));
  struct bin *bin = process_bin(process.now_ns);
  struct profile_measures measures = measures_take_process();
  series_add_to_process(&measures);
  if (bin) {
    slice_trim(&bin->samples);
    profile_add_heap(&bin->totals.heap, heap_of_present_bin(heap));
  }
  process.heap = heap;
  process.held_bytes = 0;
}

static uint64_t end_of_process_bin(uint64_t ns) {
  uint64_t start_ns = series_plan.start[SERIES_NS];
  uint64_t end_ns = series_plan.end[SERIES_NS];
  if (ns <= start_ns || ns > end_ns)
    return ns <= start_ns ? start_ns : NEVER_NS;
  uint64_t width_ns = series_plan_width(SERIES_NS, ns - start_ns - 1);
  uint64_t until_ns = start_ns + ((((ns - start_ns - 1) / width_ns) + 1) * width_ns);
  return until_ns < end_ns ? until_ns : end_ns;
}

void series_advance(uint64_t now_ns) {
  now_ns = now_ns > series_origin_ns ? now_ns - series_origin_ns : 0;
  if (now_ns > process.until_ns) {
    settle_process();
    process.until_ns = end_of_process_bin(now_ns);
  }
  process.now_ns = now_ns;
  uint64_t held_bytes = (uint64_t)heap_count_held_bytes();
  if ((int64_t)held_bytes > (int64_t)process.held_bytes)
    process.held_bytes = held_bytes;
}

void series_add_to_process(const struct profile_measures *measures) {
  struct bin *bin = process_bin(process.now_ns);
  if (bin)
    slices_add_measures(&bin->totals.measures, measures);
}

struct row_times *series_process_times(uint64_t at_ns) {
  struct bin *bin = process_bin(at_ns > series_origin_ns ? at_ns - series_origin_ns : 0);
  return bin ? &bin->samples.short_runs : NULL;
}

static void reset_series(struct pipeline *pipeline) {
  struct series *series = series_of_pipeline(pipeline)->series;
  STORE(series_of_pipeline(pipeline)->numbered_runs, 0);
  if (!series)
    return;
  for (; series->count; series->count--)
    if (series->bins[series->count - 1])
      clear_bin(series->bins[series->count - 1]);
  series->width = series_plan.width[unit_of(pipeline)];
}

void series_reset(uint64_t now_ns) {
  STORE(series_origin_ns, now_ns);
  process = (__typeof__(process)){0};
  reset_series(&pipeline_process);
  for (struct pipeline *pipeline = pipeline_list(); pipeline; pipeline = pipeline->next)
    reset_series(pipeline);
}

static uint64_t series_end_ns(void) {
  uint64_t end_ns = series_plan.end[SERIES_NS];
  return process.now_ns < end_ns ? process.now_ns : end_ns;
}

static void add_open_leaves(const struct pipeline *pipeline, uint32_t index, struct durations *sum,
                            struct bin_totals *totals) {
  for (const struct run_stats *stats = ACQUIRE(pipeline->thread_stats); stats;
       stats = stats->next) {
    const struct series_leaf *leaf = ACQUIRE(series_of_stats(stats)->unread_leaf);
    if (leaf && leaf->epoch == timeline.epoch &&
        leaf->position / series_of_pipeline(pipeline)->series->width == index) {
      add_totals(totals, series_log_read(leaf));
      durations_add(sum, &leaf->times);
    }
  }
}

static bool put_bin(const struct pipeline *pipeline, uint32_t index, struct durations *sum,
                    struct profile_bin *out) {
  static const struct bin empty = {.totals.from_ns = UINT64_MAX, .times.min_ns = UINT64_MAX};
  const struct series *series = series_of_pipeline(pipeline)->series;
  const struct bin *bin = series->bins[index] ? series->bins[index] : &empty;
  struct bin_totals totals = bin->totals;
  durations_clear(sum);
  durations_add(sum, &bin->times);
  add_open_leaves(pipeline, index, sum, &totals);
  if (unit_of(pipeline) == SERIES_NS) {
    totals.from_ns = series_plan.start[SERIES_NS] + (index * series->width);
    totals.to_ns = totals.from_ns + series->width;
    if (totals.to_ns > series_end_ns() && totals.from_ns <= series_end_ns())
      totals.to_ns = series_end_ns();
  }
  out->from_ns = totals.from_ns < totals.to_ns ? totals.from_ns : totals.to_ns;
  out->to_ns = totals.to_ns;
  out->measures = totals.measures;
  out->slice.heap = totals.heap;
  if (pipeline == &pipeline_process)
    out->slice.wall_ns = out->to_ns - out->from_ns;
  return figures_put_times(sum, 0, HISTOGRAM_BUCKETS, &out->slice) &&
         figures_put_samples(pipeline, &bin->samples, &out->slice);
}

bool series_put(const struct pipeline *pipeline, struct durations *scratch,
                struct profile_series *out) {
  take_leaves((struct pipeline *)pipeline); // which changes none of its figures
  if (pipeline == &pipeline_process) {
    settle_process();
    process_bin(series_end_ns());
  }
  const struct series *series = series_of_pipeline(pipeline)->series;
  if (!series)
    return true;
  enum series_unit unit = unit_of(pipeline);
  *out = (struct profile_series){unit == SERIES_RUNS, series_plan.start[unit], series->width,
                                 calloc(series->count + 1, sizeof *out->bins), 0};
  bool is_whole = out->bins != NULL;
  for (uint32_t i = 0; is_whole && i < series->count; i++)
    is_whole = put_bin(pipeline, i, scratch, &out->bins[out->bin_count++]);
  return is_whole;
}
