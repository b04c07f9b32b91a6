#include "learn/points.h"

#include "support/failure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// What one run gave to one point.
struct share {
  uint32_t point, run;
  double sum, count;
};

static uint64_t mix(uint64_t bits) {
  bits = (bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15;
  return (bits ^ (bits >> 29)) * 0xbf58476d1ce4e5b9;
}

// A key is a row and one number more, which is the value under SUMMARY_NONE.
static size_t key_size(const struct gathering *gathering) {
  return (gathering->points.width + 1) * sizeof(double);
}

static double *key_at(const struct gathering *gathering, size_t point) {
  return gathering->rows + (point * (gathering->points.width + 1));
}

static uint32_t *find_slot(const struct gathering *gathering, const double *key) {
  uint64_t hash = 0;
  for (size_t i = 0; i <= gathering->points.width; i++) {
    uint64_t bits = 0;
    memcpy(&bits, &key[i], sizeof bits);
    hash = mix(hash + bits + 1);
  }
  for (hash >>= 24;; hash++) {
    uint32_t *slot = &gathering->slots[hash & (gathering->slot_count - 1)];
    if (!*slot || memcmp((const void *)key_at(gathering, *slot - 1), (const void *)key,
                         key_size(gathering)) == 0)
      return slot;
  }
}

static size_t find_point(struct gathering *gathering, const double *key) {
  struct points *points = &gathering->points;
  if (2 * points->count >= gathering->slot_count) {
    free(gathering->slots);
    gathering->slot_count = gathering->slot_count ? 4 * gathering->slot_count : 64;
    gathering->slots = must_allocate(gathering->slot_count, sizeof *gathering->slots);
    for (size_t i = 0; i < points->count; i++)
      *find_slot(gathering, key_at(gathering, i)) = i + 1;
  }
  uint32_t *slot = find_slot(gathering, key);
  if (!*slot) {
    points->items = must_extend(points->items, points->count, sizeof *points->items);
    gathering->rows = must_extend(gathering->rows, points->count, key_size(gathering));
    gathering->last_shares = must_extend(gathering->last_shares, points->count, sizeof(size_t));
    memcpy(key_at(gathering, points->count), key, key_size(gathering));
    *slot = ++points->count;
  }
  return *slot - 1;
}

void gathering_add(struct gathering *gathering, const double *row, size_t run, double value) {
  double key[MAX_COLUMNS + 1];
  memcpy(key, row, gathering->points.width * sizeof *key);
  key[gathering->points.width] = gathering->summary == SUMMARY_NONE ? value : 0;
  size_t number = find_point(gathering, key);
  struct point *point = &gathering->points.items[number];
  point->least = point->count ? fmin(point->least, value) : value;
  point->most = point->count ? fmax(point->most, value) : value;
  point->value += (value - point->value) / (double)++point->count;
  if (gathering->summary != SUMMARY_TYPICAL)
    return;
  size_t *last = &gathering->last_shares[number];
  if (!point->runs || gathering->shares[*last].run != run) {
    gathering->shares =
        must_extend(gathering->shares, gathering->share_count, sizeof(struct share));
    *last = gathering->share_count++;
    gathering->shares[*last] = (struct share){.point = number, .run = run};
    point->runs++;
  }
  gathering->shares[*last].sum += value;
  gathering->shares[*last].count++;
}

static int compare_numbers(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void sort_numbers(double *numbers, size_t count) {
  qsort(numbers, count, sizeof *numbers, compare_numbers);
}

double median_of(double *numbers, size_t count) {
  sort_numbers(numbers, count);
  return count ? (numbers[(count - 1) / 2] + numbers[count / 2]) / 2 : 0;
}

// Means add up, as the parts of a run must, where medians do not. So this is a mean, of the runs
// near the median. Warm-up and preemption only ever add time, so the scale comes from the fast
// half.
static void find_typical(struct point *point, double *means) {
  sort_numbers(means, point->runs);
  double middle = means[(point->runs - 1) / 2];
  double scale =
      point->runs < 3 ? 0.1 * middle : fmax(middle - means[(point->runs - 1) / 4], 0.02 * middle);
  double sum = 0;
  double squares = 0;
  double kept = 0;
  for (size_t i = 0; i < point->runs; i++) {
    if (fabs(means[i] - middle) > 5 * scale)
      continue;
    sum += means[i] - middle;
    squares += (means[i] - middle) * (means[i] - middle);
    kept++;
  }
  point->value = middle + (sum / kept);
  // Repeats share the machine's mood, so more than a few do not make the mean any surer.
  double variance = fmax(0, squares - (sum * sum / kept)) / fmax(kept - 1, 1) / fmin(kept, 4);
  point->spread = point->value > 0 ? sqrt(variance) / point->value : 0;
}

static void find_all_typical(struct gathering *gathering) {
  struct points points = gathering->points;
  size_t *ends = gathering->last_shares;
  for (size_t i = 0, start = 0; i < points.count; start += points.items[i++].runs)
    ends[i] = start;
  double *means = must_allocate(gathering->share_count, sizeof *means);
  for (size_t i = 0; i < gathering->share_count; i++) {
    const struct share *share = &gathering->shares[i];
    means[ends[share->point]++] = share->sum / share->count;
  }
  for (size_t i = 0; i < points.count; i++)
    find_typical(&points.items[i], means + ends[i] - points.items[i].runs);
  free(means);
}

static void swap(struct point *a, struct point *b) {
  struct point kept = *a;
  *a = *b;
  *b = kept;
}

struct points gathering_finish(struct gathering *gathering) {
  struct points points = gathering->points;
  if (gathering->summary == SUMMARY_TYPICAL)
    find_all_typical(gathering);
  for (size_t i = 0; i < points.count; i++) {
    points.items[i].row = key_at(gathering, i);
    swap(&points.items[i], &points.items[(mix(i + 1) >> 16) % (i + 1)]);
  }
  return points;
}

void gathering_free(struct gathering *gathering) {
  free(gathering->points.items);
  free(gathering->rows);
  free(gathering->slots);
  free(gathering->shares);
  free(gathering->last_shares);
}

const struct variable *points_variable(struct points points, size_t column) {
  return &points.variables[points.columns[column]];
}

bool points_vary(struct points points, size_t column) {
  for (size_t i = 1; i < points.count; i++)
    if (points.items[i].row[column] != points.items[0].row[column])
      return true;
  return false;
}

double *points_distinct(struct points points, size_t column, size_t *count) {
  double *values = must_allocate(points.count, sizeof *values);
  for (size_t i = 0; i < points.count; i++)
    values[i] = points.items[i].row[column];
  sort_numbers(values, points.count);
  *count = 0;
  for (size_t i = 0; i < points.count; i++)
    if (!i || values[i] != values[i - 1])
      values[(*count)++] = values[i];
  return values;
}

struct points points_sample(struct points points, size_t most) {
  if (points.count <= most)
    return points;
  for (size_t end = 0; end < 2 * points.width; end++) {
    double sign = end % 2 ? 1 : -1;
    size_t extreme = 0;
    for (size_t i = 1; i < points.count; i++)
      if (sign * points.items[i].row[end / 2] > sign * points.items[extreme].row[end / 2])
        extreme = i;
    if (extreme >= most)
      swap(&points.items[most++], &points.items[extreme]);
  }
  points.count = most;
  return points;
}

void points_split(struct points points, const struct formula *test, struct points sides[2]) {
  size_t passed = 0;
  for (size_t i = 0; i < points.count; i++)
    if (formula_value(test, points.items[i].row))
      swap(&points.items[passed++], &points.items[i]);
  sides[0] = sides[1] = points;
  sides[0].count = passed;
  sides[1].items += passed;
  sides[1].count -= passed;
}

const struct formula *points_equality(struct points points, size_t column, double value) {
  struct formula text = {.operation = OP_TEXT, .variable = column, .number = value};
  bool is_text = points_variable(points, column)->text_count > 0;
  return formula_of(OP_EQUAL, formula_variable(column),
                    is_text ? formula_keep(text) : formula_number(value));
}

double number_oddness(double number) {
  double odd = fabs(number);
  double digits = odd;
  if (odd == 0 || !isfinite(odd))
    return 0;
  while (odd != floor(odd))
    odd *= 2;
  while (fmod(odd, 2) == 0)
    odd /= 2;
  while (digits < 1e15 && fabs(digits - round(digits)) > 1e-9 * digits)
    digits *= 10;
  for (digits = round(digits); digits && fmod(digits, 10) == 0;)
    digits /= 10;
  return fmin(log2(odd), digits == 5 ? 1 : log2(fmax(digits, 1)));
}

double roundest_number(double low, double high) {
  if (low <= 0 && high >= 0)
    return 0;
  if (high < 0)
    return -roundest_number(-high, -low);
  double best = high;
  static const double bases[] = {10, 2};
  for (int i = 0; i < 2 && isfinite(high); i++) {
    double step = pow(bases[i], floor(log2(high) / log2(bases[i])) + 1);
    for (int tries = 0; tries < 64 && ceil(low / step) * step > high; tries++)
      step /= bases[i];
    double number = ceil(low / step) * step;
    if (number >= low && number <= high && number_oddness(number) < number_oddness(best))
      best = number;
  }
  return best;
}

const struct formula *threshold_at(const struct formula *test, double low, double high) {
  const struct formula *feature = test->operands[0];
  const struct formula *ends[] = {formula_of(OP_AT_MOST, feature, formula_number(low)),
                                  formula_of(OP_LESS, feature, formula_number(high))};
  const struct formula *doubted = test;
  for (int i = 0; i < 2; i++)
    if (!formula_equals(test, ends[i]))
      doubted = formula_of(OP_EITHER, doubted, ends[i]);
  return doubted;
}

const struct formula *threshold_between(const struct formula *feature, double low, double high) {
  double bound = roundest_number(low, high);
  double margin = (high - low) / 1000;
  double inside = roundest_number(low + margin, high - margin);
  if (number_oddness(inside) <= number_oddness(bound))
    bound = inside;
  return threshold_at(
      formula_of(bound == low ? OP_AT_MOST : OP_LESS, feature, formula_number(bound)), low, high);
}

double relative_error(double predicted, double observed) {
  double size = fabs(predicted) + fabs(observed);
  if (!isfinite(size))
    return 2;
  return size ? 2 * fabs(predicted - observed) / size : 0;
}
