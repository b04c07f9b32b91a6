#include "merge/slice_sum.h"

#include "merge/pipeline_sum.h"
#include "model/confidence.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MERGED_GROUPS = 256, NARROWEST_RANGE_SHIFT = 50 };

static uint64_t rows_ns(const struct profile_pipeline *slice) {
  return slice->row_count ? slice->rows[0].total_ns : 0;
}

// The sum of the squared weights of its samples, each weighing the time in the rows it stands for.
static double add_to(struct pipeline_sum *sum, const struct profile_pipeline *slice) {
  struct profile_pipeline plain = {.name = slice->name,
                                   .runs = slice->runs,
                                   .samples = slice->samples,
                                   .wall_ns = slice->wall_ns,
                                   .min_ns = slice->min_ns,
                                   .max_ns = slice->max_ns,
                                   .p50_ns = slice->p50_ns,
                                   .p99_ns = slice->p99_ns,
                                   .buckets = slice->buckets,
                                   .bucket_count = slice->bucket_count,
                                   .rows = slice->rows,
                                   .row_count = slice->row_count,
                                   .heap = slice->heap};
  pipeline_sum_add(sum, &plain, (struct source_range){.count = 1});
  double ns = (double)rows_ns(slice);
  return slice->samples ? ns * ns / (double)confidence_samples(slice) : 0;
}

void slice_sum_add(struct profile_pipeline *sum, const struct profile_pipeline *more) {
  struct pipeline_sum both = {0};
  double squares = sum->name ? add_to(&both, sum) : 0;
  squares += add_to(&both, more);
  profile_free_pipeline(sum);
  *sum = pipeline_sum_finish(&both, 2);
  for (size_t i = 0; i < sum->row_count; i++)
    sum->rows[i].spread = (struct profile_spread){0};
  double effective = squares > 0 ? round(pow((double)rows_ns(sum), 2) / squares) : 0;
  sum->effective_samples = effective < (double)sum->samples ? (uint64_t)effective : sum->samples;
}

static uint64_t scaled(uint64_t ns, double scale) {
  return (uint64_t)fmin(round((double)ns * scale), 0x1p62);
}

void slice_sum_rescale(struct profile_pipeline *slice) {
  double scale = rows_ns(slice) ? (double)slice->wall_ns / (double)rows_ns(slice) : 0;
  for (size_t i = 0; i < slice->row_count; i++) {
    slice->rows[i].self_ns = scaled(slice->rows[i].self_ns, scale);
    slice->rows[i].thread_ns = scaled(slice->rows[i].thread_ns, scale);
  }
  profile_derive(slice);
}

static void absorb(struct profile_group *group, struct profile_group *other) {
  group->minimum = fmin(group->minimum, other->minimum);
  group->maximum = fmax(group->maximum, other->maximum);
  slice_sum_add(&group->slice, &other->slice);
  slices_free_group(other);
}

// Joins equal neighbours after sorting.
static void join_equal(struct profile_slices *slices) {
  slices_sort_groups(slices);
  size_t kept = 0;
  for (size_t i = 0; i < slices->group_count; i++) {
    struct profile_group group = slices->groups[i];
    struct profile_group *last = kept ? &slices->groups[kept - 1] : NULL;
    if (!last || slices_compare_groups(last, &group) != 0) {
      slices->groups[kept++] = group;
      continue;
    }
    absorb(last, &group);
  }
  slices->group_count = kept;
}

static int by_name_then_time(const void *left, const void *right) {
  const struct profile_group *a = left;
  const struct profile_group *b = right;
  int order = strcmp(a->parameter, b->parameter);
  return order ? order
               : (a->slice.wall_ns < b->slice.wall_ns) - (a->slice.wall_ns > b->slice.wall_ns);
}

// For the groups of one parameter, the largest first. True if it had too many.
static bool narrow_down(struct profile_group *groups, size_t count, size_t most) {
  size_t kinds[GROUP_REST + 1] = {0};
  uint32_t shift = 0;
  for (size_t i = 0; i < count; i++) {
    shift = groups[i].shift > shift ? groups[i].shift : shift;
    if (++kinds[groups[i].kind] > most && groups[i].kind == GROUP_TEXT)
      groups[i].kind = GROUP_REST;
  }
  bool widens = kinds[GROUP_NUMBERS] > most && shift < GROUP_MOST_SHIFT;
  if (widens)
    shift = shift < NARROWEST_RANGE_SHIFT ? NARROWEST_RANGE_SHIFT : shift + 1;
  for (size_t i = 0; i < count; i++)
    groups[i].shift = shift;
  return widens;
}

// True if some range was widened, so that there may still be too many.
static bool join_once(struct profile_slices *slices, size_t most) {
  struct profile_group *groups = slices->groups;
  bool has_widened = false;
  qsort(groups, slices->group_count, sizeof *groups, by_name_then_time);
  for (size_t first = 0, end = 0; first < slices->group_count; first = end) {
    while (end < slices->group_count && strcmp(groups[first].parameter, groups[end].parameter) == 0)
      end++;
    has_widened |= narrow_down(&groups[first], end - first, most);
  }
  join_equal(slices);
  return has_widened;
}

void slices_join_groups(struct profile_slices *slices, size_t most) {
  if (!slices->group_count)
    return;
  join_once(slices, SIZE_MAX);
  while (join_once(slices, most)) {
  }
}

static uint64_t pair_ns(const struct profile_group *pair) {
  return pair[0].slice.wall_ns + pair[1].slice.wall_ns;
}

void slices_join_neighbours(struct profile_slices *slices, size_t most) {
  struct profile_group *groups = slices->groups;
  size_t count = 0;
  while (count < slices->group_count && groups[count].kind == GROUP_NUMBERS)
    count++;
  for (; count > most; count--) {
    size_t at = 0;
    for (size_t i = 1; i + 1 < count; i++)
      at = pair_ns(&groups[i]) < pair_ns(&groups[at]) ? i : at;
    absorb(&groups[at], &groups[at + 1]);
    memmove(&groups[at + 1], &groups[at + 2], (--slices->group_count - at - 1) * sizeof *groups);
  }
}

static void add_bin(struct profile_bin *sum, const struct profile_bin *more) {
  bool is_first = sum->from_ns >= sum->to_ns;
  if (more->from_ns < more->to_ns) {
    sum->from_ns = is_first || more->from_ns < sum->from_ns ? more->from_ns : sum->from_ns;
    sum->to_ns = is_first || more->to_ns > sum->to_ns ? more->to_ns : sum->to_ns;
  }
  slices_add_measures(&sum->measures, &more->measures);
  slice_sum_add(&sum->slice, &more->slice);
}

// The bins of `more` are narrower by a whole factor.
static void add_bins(struct profile_series *sum, const struct profile_series *more,
                     uint64_t factor) {
  for (size_t i = 0; i < more->bin_count; i++) {
    if (i / factor == sum->bin_count) {
      sum->bins = must(reallocarray(sum->bins, sum->bin_count + 1, sizeof *sum->bins));
      sum->bins[sum->bin_count++] = (struct profile_bin){0};
    }
    add_bin(&sum->bins[i / factor], &more->bins[i]);
  }
}

void slices_join_bins(struct profile_series *series, uint64_t factor) {
  if (factor < 2)
    return;
  struct profile_series joined = {series->is_by_runs, series->start, series->width * factor, NULL,
                                  0};
  add_bins(&joined, series, factor);
  for (size_t i = 0; i < series->bin_count; i++)
    profile_free_pipeline(&series->bins[i].slice);
  free(series->bins);
  *series = joined;
}

static void merge_series(struct profile_series *sum, const struct profile_series *more) {
  static bool has_complained;
  if (!sum->bin_count)
    *sum = (struct profile_series){more->is_by_runs, more->start, more->width, NULL, 0};
  if (sum->is_by_runs == more->is_by_runs && sum->start == more->start &&
      (sum->width % more->width == 0 || more->width % sum->width == 0)) {
    slices_join_bins(sum, more->width / sum->width);
    add_bins(sum, more, sum->width / more->width);
  } else if (!has_complained) {
    has_complained = true;
    complain("warning: time series whose bins do not line up with the first one's are left out. "
             "Give every run the same PROF_SERIES.");
  }
}

static void merge_band(struct profile_slices *sum, const struct profile_pipeline *band) {
  size_t at = 0;
  while (at < sum->band_count && slices_band(sum->bands[at].min_ns) < slices_band(band->min_ns))
    at++;
  if (at == sum->band_count || slices_band(sum->bands[at].min_ns) != slices_band(band->min_ns)) {
    sum->bands = must(reallocarray(sum->bands, sum->band_count + 1, sizeof *band));
    memmove(&sum->bands[at + 1], &sum->bands[at], (sum->band_count++ - at) * sizeof *band);
    sum->bands[at] = (struct profile_pipeline){0};
  }
  slice_sum_add(&sum->bands[at], band);
}

static struct profile_slow_run copy_run(const struct profile_slow_run *run, uint32_t first_source) {
  struct profile_slow_run copy = *run;
  copy.source += first_source;
  copy.hottest = must_copy(run->hottest);
  copy.hottest_symbol = must_copy(run->hottest_symbol);
  copy.parameters = must_allocate(run->parameter_count, sizeof *copy.parameters);
  for (size_t i = 0; i < run->parameter_count; i++) {
    const struct profile_value *value = &run->parameters[i];
    copy.parameters[i] =
        (struct profile_value){must_copy(value->name), must_copy(value->text), value->number};
  }
  return copy;
}

static void merge_run(struct profile_slices *sum, struct profile_slow_run run) {
  sum->slowest = must(reallocarray(sum->slowest, sum->slowest_count + 1, sizeof run));
  size_t at = sum->slowest_count++;
  for (; at && sum->slowest[at - 1].wall_ns < run.wall_ns; at--)
    sum->slowest[at] = sum->slowest[at - 1];
  sum->slowest[at] = run;
  if (sum->slowest_count > SLOWEST_RUNS)
    slices_free_run(&sum->slowest[--sum->slowest_count]);
}

static void merge_groups(struct profile_slices *sum, const struct profile_slices *more) {
  sum->groups =
      must(reallocarray(sum->groups, sum->group_count + more->group_count, sizeof *sum->groups));
  for (size_t i = 0; i < more->group_count; i++) {
    struct profile_group copy = more->groups[i];
    copy.parameter = must_copy(copy.parameter);
    copy.text = must_copy(copy.text);
    copy.slice = (struct profile_pipeline){0};
    slice_sum_add(&copy.slice, &more->groups[i].slice);
    sum->groups[sum->group_count++] = copy;
  }
  slices_join_groups(sum, MOST_MERGED_GROUPS);
}

void slices_merge(struct profile_slices **sum, const struct profile_slices *more,
                  uint32_t first_source) {
  if (!more)
    return;
  if (!*sum)
    *sum = must_allocate(1, sizeof **sum);
  for (size_t i = 0; i < more->band_count; i++)
    merge_band(*sum, &more->bands[i]);
  for (size_t i = 0; i < more->slowest_count; i++)
    merge_run(*sum, copy_run(&more->slowest[i], first_source));
  if (more->group_count)
    merge_groups(*sum, more);
  if (more->series.bin_count)
    merge_series(&(*sum)->series, &more->series);
}
