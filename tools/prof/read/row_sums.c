#include "read/row_sums.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

size_t row_sums_add(struct row_sums *sums, size_t parent, const struct profile_row *row,
                    double factor) {
  size_t number =
      catalog_add(&sums->paths, "%zu %d %" PRIu32 " %s" KEY_BREAK "%s" KEY_BREAK "%s", parent,
                  (int)row->kind, row->line, row->symbol, row->name, row->file ? row->file : "");
  if (number == sums->count) {
    sums->items = must_extend(sums->items, sums->count++, sizeof *sums->items);
    bool is_root = parent == CATALOG_ABSENT;
    size_t root = is_root ? number : sums->items[parent].root;
    sums->items[number] = (struct row_sum){.parent = is_root ? number : parent, .root = root};
    if (!is_root)
      sums->items[sums->items[root].last].next = number;
    sums->items[root].last = number;
  }
  struct row_sum *sum = &sums->items[number];
  sum->row = row;
#define ADD(member, key, part, rules)                                                              \
  sum->member += (rules) & RULE_SAMPLED ? factor * (double)row->member : 0;
  ROW_FIELDS(ADD)
#define ADD_FLAG(member, key, part, rules) sum->member |= row->member;
  ROW_FLAGS(ADD_FLAG)
  return number;
}

size_t row_sums_add_table(struct row_sums *sums, const struct profile_pipeline *table,
                          double factor) {
  size_t *numbers = must_allocate(table->row_count, sizeof *numbers);
  for (size_t i = 0; i < table->row_count; i++) {
    const struct profile_row *row = &table->rows[i];
    numbers[i] = row_sums_add(sums, i ? numbers[row->parent] : CATALOG_ABSENT, row, factor);
  }
  size_t root = numbers[0];
  free(numbers);
  return root;
}

size_t row_sums_root(struct row_sums *sums, const struct profile_pipeline *table) {
  return row_sums_add(sums, CATALOG_ABSENT, table->rows, 0);
}

static struct row_sum *after(const struct row_sums *sums, const struct row_sum *sum) {
  return sum->next ? &sums->items[sum->next] : NULL;
}

void row_sums_drop_drift(struct row_sums *sums, size_t root) {
  for (struct row_sum *sum = &sums->items[root]; sum; sum = after(sums, sum)) {
    bool has_run = sum->samples > 0 || !sum->row->samples;
    sum->self_ns = has_run ? fmax(sum->self_ns, 0) : 0;
    sum->thread_ns = has_run ? fmax(sum->thread_ns, 0) : 0;
  }
}

void row_sums_fit(struct row_sums *sums, size_t root, uint64_t wall_ns) {
  static const struct profile_row unsampled = {
      .name = "(unsampled)", .symbol = "(unsampled)", .kind = ROW_UNSAMPLED};
  double seen_ns = 0;
  for (struct row_sum *sum = &sums->items[root]; sum; sum = after(sums, sum))
    seen_ns += sum->self_ns;
  if (seen_ns < 1 && wall_ns) {
    size_t rest = row_sums_add(sums, root, &unsampled, 0);
    sums->items[rest].self_ns = sums->items[rest].thread_ns = (double)wall_ns;
  }
  for (struct row_sum *sum = &sums->items[root]; sum && seen_ns >= 1; sum = after(sums, sum)) {
    sum->self_ns *= (double)wall_ns / seen_ns;
    sum->thread_ns *= (double)wall_ns / seen_ns;
  }
}

static uint64_t rounded(double value) {
  return (uint64_t)(fmin(fmax(value, 0), 0x1p62) + 0.5);
}

static struct profile_row make_row(const struct row_sum *sum, bool keeps_counts) {
  const struct profile_row *model = sum->row;
  struct profile_row row = keeps_counts ? *model : (struct profile_row){0};
  row.name = must_copy(model->name);
  row.symbol = must_copy(model->symbol);
  row.signature = must_copy(model->signature);
  row.label = (struct profile_label){0};
  row.file = must_copy(model->file);
  row.line = model->line;
  row.kind = model->kind;
  row.stack_bytes = model->stack_bytes;
#define PUT(member, key, part, rules)                                                              \
  row.member = (rules) & RULE_SAMPLED ? rounded(sum->member) : row.member;
  ROW_FIELDS(PUT)
#define PUT_FLAG(member, key, part, rules) row.member = sum->member;
  ROW_FLAGS(PUT_FLAG)
  row.running_ns = row.running_ns < row.watched_ns ? row.running_ns : row.watched_ns;
  return row;
}

// For each sum, 1 if it is to be a row and otherwise 0. From malloc.
static int32_t *choose_rows(const struct row_sums *sums, size_t root, bool keeps_counts,
                            size_t *count) {
  int32_t *marks = must_allocate(sums->items[root].last - root + 1, sizeof *marks);
  for (const struct row_sum *sum = &sums->items[root]; sum; sum = after(sums, sum)) {
    size_t at = (size_t)(sum - sums->items);
    if (!keeps_counts && at != root && sum->self_ns <= 0 && sum->thread_ns <= 0)
      continue;
    for (; !marks[at - root]; at = sums->items[at].parent, ++*count)
      marks[at - root] = 1;
  }
  return marks;
}

// It rounds the running sum and not each row, so that they add up to the nanosecond.
void row_sums_put(const struct row_sums *sums, size_t root, bool keeps_counts,
                  struct profile_pipeline *table) {
  size_t count = 0;
  int32_t *places = choose_rows(sums, root, keeps_counts, &count);
  struct profile_row *largest = table->rows = must_allocate(count, sizeof *table->rows);
  double reached_ns = 0;
  uint64_t given_ns = 0;
  for (const struct row_sum *sum = &sums->items[root]; sum; sum = after(sums, sum)) {
    int32_t *place = &places[(size_t)(sum - sums->items) - root];
    if (!*place)
      continue;
    struct profile_row *row = &table->rows[table->row_count];
    *row = make_row(sum, keeps_counts);
    row->parent = table->row_count ? places[sum->parent - root] : -1;
    *place = (int32_t)table->row_count++;
    reached_ns += fmax(sum->self_ns, 0);
    uint64_t due_ns = rounded(reached_ns) < table->wall_ns ? rounded(reached_ns) : table->wall_ns;
    row->self_ns = due_ns - given_ns;
    given_ns = due_ns;
    largest = row->self_ns > largest->self_ns ? row : largest;
  }
  largest->self_ns += table->wall_ns - given_ns;
  free(places);
  profile_derive(table);
}

void row_sums_free(struct row_sums *sums) {
  catalog_free(&sums->paths);
  free(sums->items);
  *sums = (struct row_sums){0};
}
