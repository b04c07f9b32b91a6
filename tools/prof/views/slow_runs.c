#include "views/slow_runs.h"

#include "merge/slice_sum.h"
#include "model/confidence.h"
#include "support/failure.h"

#include <math.h>
#include <stdlib.h>

enum { BANDS_IN_A_DOUBLING = HISTOGRAM_STEPS / BAND_BUCKETS, LEAST_STEP_SAMPLES = 5 };

// A row is picked from many, so it must pass intervals this much wider than 95%: about 99.7%.
static const double strictness = 1.5;

// Of a share. With enough samples a smaller rise is certain too, and tells the reader nothing.
static const double least_rise = 0.01;

struct tail {
  double runs, wall_ns, sampled_ns, samples;
};

static void extend(struct tail *tail, const struct profile_pipeline *band) {
  tail->runs += (double)band->runs;
  tail->wall_ns += (double)band->wall_ns;
  tail->sampled_ns += (double)band->rows[0].total_ns;
  tail->samples += (double)band->samples;
}

static struct tail tail_of(const struct profile_slices *slices, size_t first, size_t end) {
  struct tail tail = {0};
  for (size_t i = first; i < end; i++)
    extend(&tail, &slices->bands[i]);
  return tail;
}

// By a fifth, and three standard deviations of a count of samples.
static bool is_oversampled(struct tail tail) {
  double expected = tail.sampled_ns > 0 ? tail.samples * tail.wall_ns / tail.sampled_ns : 0;
  return tail.sampled_ns > 0 && tail.samples > (1.2 * expected) + (3 * sqrt(expected));
}

// The first slow band: the fair boundary nearest to the share asked for, within a factor of ten.
// Failing that, the last one that takes no more than the share, which leaves the typical runs
// some samples. 0 if even the last band has most of the runs.
static size_t choose_boundary(const struct profile_slices *slices, double share) {
  double all_runs = tail_of(slices, 0, slices->band_count).runs;
  double wanted = fmax(1, share * all_runs);
  double least_distance = log(10);
  size_t fair = 0;
  size_t any = 0;
  struct tail tail = {0};
  for (size_t first = slices->band_count; first-- > 1;) {
    extend(&tail, &slices->bands[first]);
    if (tail.runs > all_runs / 2)
      break;
    if (!any || tail.runs <= wanted)
      any = first;
    double distance = fabs(log(tail.runs / wanted));
    if (distance <= least_distance && !is_oversampled(tail)) {
      least_distance = distance;
      fair = first;
    }
  }
  return fair ? fair : any;
}

static struct profile_pipeline pool(const struct profile_slices *slices, size_t first, size_t end,
                                    const struct profile_pipeline *blank) {
  struct profile_pipeline sum = {0};
  if (blank)
    slice_sum_add(&sum, blank);
  for (size_t i = first; i < end; i++)
    slice_sum_add(&sum, &slices->bands[i]);
  slice_sum_rescale(&sum);
  return sum;
}

// The rows of all bands, with nothing in them.
static struct profile_pipeline blank_rows(const struct profile_slices *slices) {
  struct profile_pipeline blank = pool(slices, 0, slices->band_count, NULL);
  blank.runs = blank.samples = blank.wall_ns = blank.bucket_count = 0;
  for (size_t i = 0; i < blank.row_count; i++)
    blank.rows[i].samples = 0;
  slice_sum_rescale(&blank);
  return blank;
}

double slow_runs_per_run(const struct profile_pipeline *slice, uint64_t ns) {
  return (double)ns / (double)slice->runs;
}

// Newcombe's interval for a difference, from the Wilson intervals of the two shares.
static struct slow_extra difference(struct share slow, double slow_scale, struct share typical,
                                    double typical_scale) {
  double value = (slow.value * slow_scale) - (typical.value * typical_scale);
  return (struct slow_extra){value,
                             value - hypot((slow.value - slow.low) * slow_scale,
                                           (typical.high - typical.value) * typical_scale),
                             value + hypot((slow.high - slow.value) * slow_scale,
                                           (typical.value - typical.low) * typical_scale)};
}

// The root's total is no clue, so its own code stands for it.
static struct share share_of(const struct profile_pipeline *slice, size_t row) {
  return confidence_share(slice, row ? row_known_ns(&slice->rows[row]) : slice->rows[0].self_ns);
}

static double mean_ns(const struct profile_pipeline *slice) {
  return slow_runs_per_run(slice, slice->wall_ns);
}

static struct slow_extra extra_of(const struct slow_contrast *contrast, size_t row) {
  return difference(share_of(&contrast->slow, row), mean_ns(&contrast->slow),
                    share_of(&contrast->typical, row), mean_ns(&contrast->typical));
}

struct slow_extra slow_runs_extra(const struct slow_contrast *contrast, size_t row) {
  double exact_ns = mean_ns(&contrast->slow) - mean_ns(&contrast->typical);
  return row ? extra_of(contrast, row) : (struct slow_extra){exact_ns, exact_ns, exact_ns};
}

struct slow_extra slow_runs_named_extra(const struct slow_contrast *contrast) {
  return extra_of(contrast, contrast->row);
}

static bool is_clearly_positive(struct slow_extra extra) {
  return extra.ns > strictness * (extra.ns - extra.low_ns);
}

// A stall lands in one row, however many samples it gets, and more likely in a large row. So a
// share must also have risen by three standard deviations of as many draws as there are runs.
static bool has_risen(const struct slow_contrast *contrast, size_t row) {
  struct share slow = share_of(&contrast->slow, row);
  struct share typical = share_of(&contrast->typical, row);
  double deviation = sqrt(typical.high * (1 - typical.high) / (double)contrast->slow.runs);
  return is_clearly_positive(difference(slow, 1, typical, 1)) &&
         slow.value - typical.value > fmax(3 * deviation, least_rise);
}

// What speaks for a row: for a stage the rise of its share, and otherwise its extra time.
// 0 unless that is clear, and the row has a twentieth of all the extra time.
static double evidence(const struct slow_contrast *contrast, size_t row,
                       enum slow_verdict verdict) {
  struct slow_extra extra = extra_of(contrast, row);
  if (contrast->slow.rows[row].kind == ROW_UNSAMPLED || !is_clearly_positive(extra) ||
      extra.ns < slow_runs_extra(contrast, 0).ns / 20)
    return 0;
  if (verdict == SLOW_SPREAD)
    return extra.ns;
  return has_risen(contrast, row)
             ? share_of(&contrast->slow, row).value - share_of(&contrast->typical, row).value
             : 0;
}

const struct profile_row *slow_runs_thread_of(const struct profile_row *rows,
                                              const struct profile_row *row) {
  while (row->parent >= 0 && row->kind != ROW_THREAD)
    row = &rows[row->parent];
  return row->parent >= 0 ? row : NULL;
}

bool slow_runs_names_a_wait(const struct slow_contrast *contrast) {
  const struct profile_row *rows = contrast->slow.rows;
  return (contrast->verdict == SLOW_STAGE || contrast->verdict == SLOW_SPREAD) &&
         (rows[contrast->row].kind == ROW_WAIT || slow_runs_thread_of(rows, &rows[contrast->row]));
}

// A partial row is judged by its self time, so it does not speak for the rows under it.
static bool is_callee(const struct profile_row *rows, const struct profile_row *row,
                      size_t caller) {
  while (row->parent > (int32_t)caller && rows[row->parent].is_partial)
    row = &rows[row->parent];
  return row->parent == (int32_t)caller;
}

// From the row with the most evidence, it goes down while one callee has most of that. Another
// thread's rows start at its outermost function, so there it goes on while one has most of its
// caller's.
static bool name_row(struct slow_contrast *contrast, enum slow_verdict verdict) {
  const struct profile_pipeline *slow = &contrast->slow;
  double most = 0;
  for (size_t row = 0; row < slow->row_count; row++) {
    double own = evidence(contrast, row, verdict);
    if (own > most) {
      most = own;
      contrast->row = row;
    }
  }
  for (size_t row = contrast->row + 1; contrast->row && row < slow->row_count; row++) {
    const struct profile_row *each = &slow->rows[row];
    if (!is_callee(slow->rows, each, contrast->row))
      continue;
    bool is_leaf_wait = each->kind == ROW_WAIT && each->total_ns == each->self_ns;
    bool is_foreign = !is_leaf_wait && slow_runs_thread_of(slow->rows, each);
    double rival = is_foreign ? evidence(contrast, contrast->row, verdict) : most;
    if (evidence(contrast, row, verdict) > rival / 2)
      contrast->row = row;
  }
  contrast->verdict = verdict;
  return most > 0;
}

static struct slow_contrast contrast_of(const struct profile_slices *slices, size_t first,
                                        size_t end, const struct profile_pipeline *blank) {
  struct slow_contrast contrast = {.slow = pool(slices, first, end, blank),
                                   .typical = pool(slices, 0, first, blank),
                                   .is_oversampled = is_oversampled(tail_of(slices, first, end))};
  if (name_row(&contrast, SLOW_STAGE)) {
    // Where all runs mostly wait, the wait's share cannot rise, and a small row's may.
    struct slow_contrast largest = contrast;
    bool is_outweighed =
        name_row(&largest, SLOW_SPREAD) && slow_runs_names_a_wait(&largest) &&
        extra_of(&largest, largest.row).ns > 2 * extra_of(&contrast, contrast.row).ns;
    return is_outweighed ? largest : contrast;
  }
  if (contrast.is_oversampled || !name_row(&contrast, SLOW_SPREAD))
    contrast.verdict = contrast.is_oversampled ? SLOW_SAMPLED : SLOW_UNSURE;
  return contrast;
}

// The tail begins at one and a half times the median run.
static size_t start_of_tail(const struct profile_slices *slices) {
  const struct profile_pipeline *bands = slices->bands;
  double half = tail_of(slices, 0, slices->band_count).runs / 2;
  size_t median = 0;
  while (median + 1 < slices->band_count && tail_of(slices, 0, median + 1).runs < half)
    median++;
  size_t first = median + 1;
  while (first < slices->band_count && (double)bands[first].min_ns < 1.5 * mean_ns(&bands[median]))
    first++;
  return first;
}

static uint32_t doubling_of(const struct profile_pipeline *band) {
  return slices_band(band->min_ns) / BANDS_IN_A_DOUBLING;
}

static void add_steps(const struct profile_slices *slices, const struct profile_pipeline *blank,
                      struct slow_analysis *analysis) {
  size_t start = start_of_tail(slices);
  double most_ns = 0;
  for (size_t end = slices->band_count, first = end - 1; first >= start; first--) {
    struct tail tail = tail_of(slices, first, end);
    bool may_end = doubling_of(&slices->bands[first]) != doubling_of(&slices->bands[first - 1]) &&
                   tail.samples >= LEAST_STEP_SAMPLES && !is_oversampled(tail);
    if (!may_end && first > start)
      continue;
    struct slow_contrast *step = &analysis->steps[analysis->step_count++];
    *step = contrast_of(slices, first, end, blank);
    double cost_ns = step->verdict == SLOW_STAGE ? slow_runs_named_extra(step).ns * tail.runs : 0;
    if (cost_ns > most_ns) {
      most_ns = cost_ns;
      analysis->costliest = step;
    }
    end = first;
  }
}

struct slow_analysis slow_runs_analyse(const struct profile_slices *slices, double share) {
  size_t first = choose_boundary(slices, share);
  struct slow_analysis analysis = {
      .has_slow = first > 0, .steps = must_allocate(slices->band_count, sizeof *analysis.steps)};
  struct profile_pipeline blank = blank_rows(slices);
  if (first)
    analysis.slowest = contrast_of(slices, first, slices->band_count, &blank);
  add_steps(slices, &blank, &analysis);
  profile_free_pipeline(&blank);
  return analysis;
}

static void free_contrast(struct slow_contrast *contrast) {
  profile_free_pipeline(&contrast->slow);
  profile_free_pipeline(&contrast->typical);
}

void slow_runs_free(struct slow_analysis *analysis) {
  free_contrast(&analysis->slowest);
  for (size_t i = 0; i < analysis->step_count; i++)
    free_contrast(&analysis->steps[i]);
  free(analysis->steps);
}
