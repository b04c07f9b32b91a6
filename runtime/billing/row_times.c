#include "billing/row_times.h"

#include "sampler/pool.h"

enum { FIRST_CAPACITY = 4, PAYMENT_TICKS = 32, TOURED_PAYMENT_TICKS = 4096 };

struct row_times recent_times;
bool recent_times_are_kept;

static struct cell *probe(const struct row_times *times, const struct row *row) {
  uint32_t at = (uint32_t)(((uintptr_t)row * 0x9e3779b97f4a7c15U) >> 32);
  for (;; at++) {
    struct cell *cell = &times->cells[at & (times->capacity - 1)];
    if (!cell->row || cell->row == row)
      return cell;
  }
}

static bool grow(struct row_times *times) {
  struct row_times larger = *times;
  larger.capacity = times->capacity ? 2 * times->capacity : FIRST_CAPACITY;
  larger.cells = pool_allocate(larger.capacity * sizeof *larger.cells);
  if (!larger.cells)
    return false;
  for (uint32_t i = 0; i < times->capacity; i++)
    if (times->cells[i].row)
      *probe(&larger, times->cells[i].row) = times->cells[i];
  pool_free(times->cells, times->capacity * sizeof *times->cells);
  *times = larger;
  return true;
}

static struct cell *cell_of(struct row_times *times, struct row *row) {
  struct cell *cell = times->capacity ? probe(times, row) : NULL;
  if (cell && cell->row)
    return cell;
  if (4 * (times->count + 1) > 3 * times->capacity && !grow(times))
    return NULL;
  cell = probe(times, row);
  cell->row = row;
  times->count++;
  return cell;
}

void row_times_bill(struct row_times *times, struct row *row, struct amount amount,
                    uint64_t samples) {
  struct cell *cell = cell_of(times, row);
  if (cell) {
    amount_add(&cell->billed, amount, 1);
    cell->samples += samples;
  }
}

static void row_times_owe(struct row_times *times, struct row *stratum, struct amount amount) {
  struct cell *cell = cell_of(times, stratum);
  if (cell)
    amount_add(&cell->owed, amount, 1);
}

static void row_times_see(struct row_times *times, struct row *row, struct amount amount,
                          uint64_t samples) {
  struct cell *cell = cell_of(times, row);
  if (cell) {
    amount_add(&cell->seen, amount, 1);
    cell->samples += samples;
    cell->is_work = true;
  }
}

// Counts a part of a sample of this weight.
static void weights_count(struct weights *weights, double part_ns, double weight_ns) {
  weights->sum_ns += part_ns;
  weights->squares += part_ns * weight_ns;
}

// The threads of one round may all be doing alike, so together they are worth one sample at most.
static void post(struct row_times *times, struct row *row, const struct posting *posting) {
  struct amount amount = posting->amount;
  struct cell *cell = posting->cpu.weight ? cell_of(times, row) : NULL;
  if (cell)
    cpu_share_count(&cell->cpu, posting->cpu);
  if (posting->is_due && !posting->is_work)
    row_times_bill(times, row, amount, (uint64_t)posting->threads * posting->ticks);
  if (posting->is_due && posting->is_work) {
    row_times_owe(times, row->stratum, amount);
    weights_count(&times->work, amount.wall_ns, posting->weight_ns / posting->ticks);
  }
  if (posting->is_look && posting->is_work) {
    row_times_see(times, row, amount, posting->threads);
    weights_count(&times->looks, amount.wall_ns,
                  amount.wall_ns > posting->weight_ns ? amount.wall_ns : posting->weight_ns);
  }
}

void row_times_post(struct row_times *times, struct row *row, const struct posting *posting) {
  post(times, row, posting);
  if (times->feeds_recent && recent_times_are_kept)
    post(&recent_times, row, posting);
}

// Less than a nanosecond is the dust of rounding, which would keep a row in the table.
static double take(double *from_ns, double ns) {
  double part = ns > *from_ns + 1 ? *from_ns / ns : 1;
  *from_ns = *from_ns - ns >= 1 ? *from_ns - ns : 0;
  return part;
}

double row_times_take(struct row_times *times, struct row *row, struct amount amount,
                      uint64_t samples) {
  struct cell *cell = times->capacity ? probe(times, row) : NULL;
  if (!cell || !cell->row)
    return 0;
  samples = samples < cell->samples ? samples : cell->samples;
  cell->samples -= samples;
  struct amount change = amount_times(cell->billed, -1);
  take(&cell->billed.thread_ns, amount.thread_ns);
  double part = take(&cell->billed.wall_ns, amount.wall_ns);
  amount_add(&change, cell->billed, 1);
  if (times->feeds_recent && recent_times_are_kept)
    row_times_bill(&recent_times, row, change, -samples);
  return part;
}

void row_times_count_ticks(struct row_times *times, double weight_ns, uint64_t ticks) {
  times->wall_ns += weight_ns * (double)ticks;
  times->squares += weight_ns * weight_ns * (double)ticks;
  times->ticks += ticks;
}

// The stratum that owes a row something, and the row's claim on it.
static struct cell *debtor(struct row_times *times, const struct cell *cell, bool by_looks,
                           struct amount *claim) {
  *claim = by_looks ? cell->seen : cell->billed;
  if (!cell->is_work || claim->wall_ns <= 0 || claim->thread_ns <= 0)
    return NULL;
  struct cell *stratum = probe(times, cell->row->stratum);
  return stratum->owed.wall_ns > 0 ? stratum : NULL;
}

static void pay(struct row_times *times, bool by_looks) {
  struct amount claim;
  for (uint32_t i = 0; i < times->capacity; i++) {
    struct cell *stratum = debtor(times, &times->cells[i], by_looks, &claim);
    if (stratum)
      amount_add(&stratum->claims, claim, 1);
  }
  for (uint32_t i = 0; i < times->capacity; i++) {
    struct cell *cell = &times->cells[i];
    const struct cell *stratum = debtor(times, cell, by_looks, &claim);
    if (!stratum)
      continue;
    cell->billed.wall_ns += stratum->owed.wall_ns * claim.wall_ns / stratum->claims.wall_ns;
    cell->billed.thread_ns += stratum->owed.thread_ns * claim.thread_ns / stratum->claims.thread_ns;
    cell->seen = (struct amount){0};
  }
  for (uint32_t i = 0; i < times->capacity; i++)
    if (times->cells[i].claims.wall_ns > 0)
      times->cells[i].owed = times->cells[i].claims = (struct amount){0};
  times->paid_ticks = times->ticks;
  times->is_toured = false;
}

void row_times_pay(struct row_times *times) {
  pay(times, true);
}

void row_times_pay_part(struct row_times *times) {
  if (!times->is_toured)
    row_times_pay(times);
}

// A payment visits every cell, so a large table pays less often.
void row_times_pay_sometimes(struct row_times *times) {
  uint64_t least_ticks = times->is_toured ? TOURED_PAYMENT_TICKS : PAYMENT_TICKS;
  if (times->ticks - times->paid_ticks >= least_ticks + (times->count / 16))
    row_times_pay(times);
}

void row_times_close(struct row_times *times, struct row *unsampled) {
  pay(times, true);
  pay(times, false);
  struct amount unseen = {0};
  for (uint32_t i = 0; i < times->capacity; i++) {
    struct cell *cell = &times->cells[i];
    if (cell->row)
      amount_add(cell->row->parent ? &cell->billed : &unseen, cell->owed, 1);
    cell->owed = (struct amount){0};
  }
  if (unseen.wall_ns > 0)
    row_times_bill(times, unsampled, unseen, 0);
}

static void add_weights(struct weights *to, struct weights from, double scale) {
  to->sum_ns += from.sum_ns * scale;
  to->squares += from.squares * scale * scale;
}

static void add_cpu(struct cpu_share *to, struct cpu_share from) {
  to->checked += from.checked;
  to->running += from.running;
  to->squares += from.squares;
}

static void add_cell(struct row_times *to, struct row *row, const struct cell *source,
                     double scale) {
  struct cell *cell = cell_of(to, row);
  if (!cell)
    return;
  cell->samples += source->samples;
  amount_add(&cell->billed, source->billed, scale);
  amount_add(&cell->seen, source->seen, scale);
  amount_add(&cell->owed, source->owed, scale);
  add_cpu(&cell->cpu, source->cpu);
  cell->is_work |= source->is_work;
}

void row_times_add(struct row_times *to, const struct row_times *from, double scale) {
  for (uint32_t i = 0; !to->skips_rows && i < from->capacity; i++)
    if (from->cells[i].row)
      add_cell(to, from->cells[i].row, &from->cells[i], scale);
  to->wall_ns += from->wall_ns * scale;
  to->squares += from->squares * scale * scale;
  to->ticks += from->ticks;
  add_cpu(&to->cpu, from->cpu);
  to->spare_looks += from->spare_looks;
  add_weights(&to->work, from->work, scale);
  add_weights(&to->looks, from->looks, scale);
}

void row_times_add_looks(struct row_times *to, const struct row_times *from) {
  for (uint32_t i = 0; i < from->capacity; i++)
    if (from->cells[i].seen.wall_ns > 0)
      row_times_see(to, from->cells[i].row, from->cells[i].seen, 0);
  add_weights(&to->looks, from->looks, 1);
}

void row_times_clear(struct row_times *times) {
  pool_free(times->cells, times->capacity * sizeof *times->cells);
  *times = (struct row_times){.feeds_recent = times->feeds_recent, .skips_rows = times->skips_rows};
}

static struct row *row_to_keep(const struct row_times *totals, struct row *row, double least_ns) {
  struct row *kept = row;
  while (kept->parent && probe(totals, kept)->billed.wall_ns < least_ns)
    kept = kept->parent;
  return kept == row || kept->label == &label_other_calls ? kept
                                                          : row_child(kept, &label_other_calls);
}

static void fold_small_rows(struct row_times *times, const struct row_times *totals,
                            double least_ns) {
  struct row_times kept = *times;
  kept.cells = NULL;
  kept.capacity = kept.count = 0;
  for (uint32_t i = 0; i < times->capacity; i++)
    if (times->cells[i].row)
      add_cell(&kept, row_to_keep(totals, times->cells[i].row, least_ns), &times->cells[i], 1);
  row_times_clear(times);
  *times = kept;
}

void row_times_trim(struct row_times *times, uint32_t most_rows) {
  if (times->count <= most_rows)
    return;
  row_times_pay(times);
  struct row_times totals = {0};
  for (uint32_t i = 0; i < times->capacity; i++) {
    const struct cell *cell = &times->cells[i];
    for (struct row *row = cell->row; row; row = row->parent)
      row_times_bill(&totals, row, (struct amount){cell->billed.wall_ns + cell->owed.wall_ns, 0},
                     0);
  }
  for (uint32_t parts = 4 * most_rows; parts && totals.count && times->count > most_rows;
       parts /= 2)
    fold_small_rows(times, &totals, (times->wall_ns + 1) / parts);
  row_times_clear(&totals);
}

// Work is shared among rows by the looks, so where those are fewer or more uneven than its ticks,
// they set the error. Work that had no look is (unsampled) or its parallel row's, and adds none.
uint64_t row_times_effective_samples(const struct row_times *times) {
  if (times->squares <= 0)
    return 0;
  double scale = times->looks.sum_ns > 0 ? times->work.sum_ns / times->looks.sum_ns : 0;
  double excess = (times->looks.squares * scale * scale) - times->work.squares;
  double squares = times->squares + (excess > 0 ? excess : 0);
  return (uint64_t)((times->wall_ns * times->wall_ns / squares) + 0.5);
}
