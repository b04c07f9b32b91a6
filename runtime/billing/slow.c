#include "billing/slow.h"

#include <stdlib.h>
#include <string.h>

#include "base/timeline.h"
#include "billing/figures.h"
#include "core/parameter.h"
#include "sampler/pool.h"

struct band {
  struct band *next;
  uint32_t index;
  struct slice samples;
};

struct slow_run {
  struct slow_run *next; // a longer one
  uint64_t duration_ns, start_ns, start_unix_ns, samples;
  const struct row *hottest;
  double hottest_share;
  uint32_t parameter_count;
  struct parameter parameters[];
};

struct slow {
  struct band *bands;
  struct slow_run *runs;
  uint32_t run_count;
};

static struct band *find_band(const struct slow *slow, uint32_t index) {
  struct band *band = slow ? slow->bands : NULL;
  while (band && band->index != index)
    band = band->next;
  return band;
}

static void add_to_band(struct slow *slow, const struct folded_run *run) {
  uint32_t index = slices_band(run->duration_ns);
  struct band *band = find_band(slow, index);
  if (!band && (band = pool_allocate(sizeof *band))) {
    *band = (struct band){.next = slow->bands, .index = index};
    slow->bands = band;
  }
  if (band)
    slice_add_run(&band->samples, run);
}

static size_t run_bytes(uint32_t parameter_count) {
  return sizeof(struct slow_run) + (parameter_count * sizeof(struct parameter));
}

static void drop_shortest(struct slow *slow) {
  struct slow_run *run = slow->runs;
  slow->runs = run->next;
  slow->run_count--;
  pool_free(run, run_bytes(run->parameter_count));
}

static void find_hottest(const struct row_times *samples, struct slow_run *run) {
  struct row_times paid = {0};
  row_times_add(&paid, samples, 1);
  row_times_pay(&paid);
  for (uint32_t i = 0; i < paid.capacity; i++) {
    double share = paid.cells[i].billed.wall_ns / paid.wall_ns;
    if (share > run->hottest_share) {
      run->hottest = paid.cells[i].row;
      run->hottest_share = share < 1 ? share : 1;
    }
  }
  run->samples = paid.ticks;
  row_times_clear(&paid);
}

static void add_to_list(struct slow *slow, const struct folded_run *folded) {
  const struct job *job = folded->job;
  struct parameter parameters[JOB_MOST_PARAMETERS];
  uint32_t count = parameter_read_all(job, parameters);
  struct slow_run *run = pool_allocate(run_bytes(count));
  if (!run)
    return;
  run->duration_ns = folded->duration_ns;
  run->start_ns = job->start_ns > timeline.epoch_ns ? job->start_ns - timeline.epoch_ns : 0;
  run->start_unix_ns = platform_clock_ns(CLOCK_REALTIME) - (timeline_now_ns() - job->start_ns);
  for (; run->parameter_count < count; run->parameter_count++)
    run->parameters[run->parameter_count] = parameters[run->parameter_count];
  if (folded->samples->wall_ns > 0)
    find_hottest(folded->samples, run);
  struct slow_run **place = &slow->runs;
  while (*place && (*place)->duration_ns < run->duration_ns)
    place = &(*place)->next;
  run->next = *place;
  *place = run;
  if (++slow->run_count > SLOWEST_RUNS)
    drop_shortest(slow);
}

void slow_fold(const struct folded_run *run) {
  struct pipeline *pipeline = run->job->pipeline;
  if (!pipeline->slow && !(pipeline->slow = pool_allocate(sizeof *pipeline->slow)))
    return;
  struct slow *slow = pipeline->slow;
  if (run->samples->count)
    add_to_band(slow, run);
  if (slow->run_count < SLOWEST_RUNS || run->duration_ns > slow->runs->duration_ns)
    add_to_list(slow, run);
}

void slow_reset(struct pipeline *pipeline) {
  struct slow *slow = pipeline->slow;
  while (slow && slow->runs)
    drop_shortest(slow);
  while (slow && slow->bands) {
    struct band *band = slow->bands;
    slow->bands = band->next;
    slice_clear(&band->samples);
    pool_free(band, sizeof *band);
  }
}

static bool put_run(const struct slow_run *run, struct profile_slow_run *out) {
  *out = (struct profile_slow_run){
      .wall_ns = run->duration_ns,
      .start_ns = run->start_ns,
      .start_unix_us = run->start_unix_ns / 1000,
      .samples = run->samples,
      .hottest = run->hottest ? strdup(run->hottest->label->name) : NULL,
      .hottest_symbol = run->hottest ? strdup(run->hottest->label->symbol) : NULL,
      .hottest_share = run->hottest_share,
      .parameters = calloc(run->parameter_count + 1, sizeof *out->parameters)};
  bool is_whole = out->parameters && (out->hottest || !run->hottest);
  while (is_whole && out->parameter_count < run->parameter_count) {
    const struct parameter *from = &run->parameters[out->parameter_count];
    struct profile_value *to = &out->parameters[out->parameter_count++];
    *to = (struct profile_value){strdup(from->name->name),
                                 from->text ? strdup(from->text->name) : NULL, from->number};
    is_whole = to->name && (to->text || !from->text);
  }
  return is_whole;
}

static bool put_list(const struct slow *slow, struct profile_slices *out) {
  out->slowest = calloc(SLOWEST_RUNS, sizeof *out->slowest);
  if (!out->slowest || !slow)
    return out->slowest != NULL;
  size_t at = out->slowest_count = slow->run_count;
  for (const struct slow_run *run = slow->runs; run; run = run->next)
    if (!put_run(run, &out->slowest[--at]))
      return false;
  return true;
}

static bool has_runs(const struct durations *all, uint32_t band) {
  for (uint32_t i = 0; i < BAND_BUCKETS; i++)
    if (all->buckets[(band * BAND_BUCKETS) + i].runs)
      return true;
  return false;
}

// A band's looks less its ticks, or 0 if that is within three standard deviations.
static int64_t spare_looks(const struct band *band) {
  int64_t spare = band->samples.short_runs.spare_looks;
  int64_t both = (2 * (int64_t)band->samples.short_runs.ticks) + spare;
  return (double)spare * (double)spare > 9 * (double)both ? spare : 0;
}

static void borrow_looks(const struct slow *slow, uint32_t index, struct row_times *total) {
  for (bool has_borrowed = false; ++index < BANDS;) {
    const struct band *band = find_band(slow, index);
    if (band && spare_looks(band) > 0) {
      row_times_add_looks(total, &band->samples.short_runs);
      has_borrowed = true;
    } else if (band && has_borrowed) {
      return;
    }
  }
}

// With no free core a look delays its run into a slower band, and leaves most ticks behind. So a
// band that lacks looks has its rows from the next bands that have too many. Those hold time by
// their looks, and more time than its runs took tells that a band waited for the sampler.
static void add_band(const struct slow *slow, const struct band *band, struct row_times *total) {
  const struct row_times *runs = &band->samples.short_runs;
  int64_t spare = spare_looks(band);
  row_times_add(total, runs,
                spare > 0 && runs->ticks ? 1 + ((double)spare / (double)runs->ticks) : 1);
  if (spare < 0)
    borrow_looks(slow, band->index, total);
  row_times_add(total, &band->samples.long_runs, 1);
}

static bool put_band(const struct pipeline *pipeline, const struct durations *all, uint32_t index,
                     struct profile_pipeline *out) {
  const struct band *band = find_band(pipeline->slow, index);
  struct row_times total = {0};
  if (band)
    add_band(pipeline->slow, band, &total);
  bool is_whole = figures_put_times(all, index * BAND_BUCKETS, BAND_BUCKETS, out) &&
                  figures_put_slice(pipeline, &total, (uint64_t)(total.wall_ns + 0.5), out);
  row_times_clear(&total);
  return is_whole;
}

bool slow_put(const struct pipeline *pipeline, const struct durations *all,
              struct profile_slices *out) {
  size_t count = 0;
  for (uint32_t index = 0; index < BANDS; index++)
    count += has_runs(all, index);
  out->bands = calloc(count + 1, sizeof *out->bands);
  bool is_whole = out->bands && put_list(pipeline->slow, out);
  for (uint32_t index = 0; is_whole && index < BANDS; index++)
    if (has_runs(all, index))
      is_whole = put_band(pipeline, all, index, &out->bands[out->band_count++]);
  return is_whole;
}
