#include "billing/ledger.h"

#include "sampler/pool.h"

enum { FIRST_CAPACITY = 4, PAYMENT_TICKS = 32, TOURED_PAYMENT_TICKS = 4096 };

struct ledger recent_ledger;
bool recent_ledger_is_kept;

static struct cell *probe(const struct ledger *ledger, const struct row *row) {
  uint32_t at = (uint32_t)(((uintptr_t)row * 0x9e3779b97f4a7c15U) >> 32);
  for (;; at++) {
    struct cell *cell = &ledger->cells[at & (ledger->capacity - 1)];
    if (!cell->row || cell->row == row)
      return cell;
  }
}

static bool grow(struct ledger *ledger) {
  struct ledger larger = *ledger;
  larger.capacity = ledger->capacity ? 2 * ledger->capacity : FIRST_CAPACITY;
  larger.cells = pool_allocate(larger.capacity * sizeof *larger.cells);
  if (!larger.cells)
    return false;
  for (uint32_t i = 0; i < ledger->capacity; i++)
    if (ledger->cells[i].row)
      *probe(&larger, ledger->cells[i].row) = ledger->cells[i];
  pool_free(ledger->cells, ledger->capacity * sizeof *ledger->cells);
  *ledger = larger;
  return true;
}

static struct cell *cell_of(struct ledger *ledger, struct row *row) {
  struct cell *cell = ledger->capacity ? probe(ledger, row) : NULL;
  if (cell && cell->row)
    return cell;
  if (4 * (ledger->count + 1) > 3 * ledger->capacity && !grow(ledger))
    return NULL;
  cell = probe(ledger, row);
  cell->row = row;
  ledger->count++;
  return cell;
}

void ledger_bill(struct ledger *ledger, struct row *row, struct amount amount, uint64_t samples) {
  struct cell *cell = cell_of(ledger, row);
  if (cell) {
    amount_add(&cell->billed, amount, 1);
    cell->samples += samples;
  }
}

static void ledger_owe(struct ledger *ledger, struct row *stratum, struct amount amount) {
  struct cell *cell = cell_of(ledger, stratum);
  if (cell)
    amount_add(&cell->owed, amount, 1);
}

static void ledger_see(struct ledger *ledger, struct row *row, struct amount amount,
                       uint64_t samples) {
  struct cell *cell = cell_of(ledger, row);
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
static void post(struct ledger *ledger, struct row *row, const struct posting *posting) {
  struct amount amount = posting->amount;
  struct cell *cell = posting->cpu.weight ? cell_of(ledger, row) : NULL;
  if (cell)
    cpu_share_count(&cell->cpu, posting->cpu);
  if (posting->is_due && !posting->is_work)
    ledger_bill(ledger, row, amount, (uint64_t)posting->threads * posting->ticks);
  if (posting->is_due && posting->is_work) {
    ledger_owe(ledger, row->stratum, amount);
    weights_count(&ledger->work, amount.wall_ns, posting->weight_ns / posting->ticks);
  }
  if (posting->is_look && posting->is_work) {
    ledger_see(ledger, row, amount, posting->threads);
    weights_count(&ledger->looks, amount.wall_ns,
                  amount.wall_ns > posting->weight_ns ? amount.wall_ns : posting->weight_ns);
  }
}

void ledger_post(struct ledger *ledger, struct row *row, const struct posting *posting) {
  post(ledger, row, posting);
  if (ledger->feeds_recent && recent_ledger_is_kept)
    post(&recent_ledger, row, posting);
}

// Less than a nanosecond is the dust of rounding, which would keep a row in the table.
static double take(double *from_ns, double ns) {
  double part = ns > *from_ns + 1 ? *from_ns / ns : 1;
  *from_ns = *from_ns - ns >= 1 ? *from_ns - ns : 0;
  return part;
}

double ledger_take(struct ledger *ledger, struct row *row, struct amount amount, uint64_t samples) {
  struct cell *cell = ledger->capacity ? probe(ledger, row) : NULL;
  if (!cell || !cell->row)
    return 0;
  samples = samples < cell->samples ? samples : cell->samples;
  cell->samples -= samples;
  struct amount change = amount_times(cell->billed, -1);
  take(&cell->billed.thread_ns, amount.thread_ns);
  double part = take(&cell->billed.wall_ns, amount.wall_ns);
  amount_add(&change, cell->billed, 1);
  if (ledger->feeds_recent && recent_ledger_is_kept)
    ledger_bill(&recent_ledger, row, change, -samples);
  return part;
}

void ledger_count_ticks(struct ledger *ledger, double weight_ns, uint64_t ticks) {
  ledger->wall_ns += weight_ns * (double)ticks;
  ledger->squares += weight_ns * weight_ns * (double)ticks;
  ledger->ticks += ticks;
}

// The stratum that owes a row something, and the row's claim on it.
static struct cell *debtor(struct ledger *ledger, const struct cell *cell, bool by_looks,
                           struct amount *claim) {
  *claim = by_looks ? cell->seen : cell->billed;
  if (!cell->is_work || claim->wall_ns <= 0 || claim->thread_ns <= 0)
    return NULL;
  struct cell *stratum = probe(ledger, cell->row->stratum);
  return stratum->owed.wall_ns > 0 ? stratum : NULL;
}

static void pay(struct ledger *ledger, bool by_looks) {
  struct amount claim;
  for (uint32_t i = 0; i < ledger->capacity; i++) {
    struct cell *stratum = debtor(ledger, &ledger->cells[i], by_looks, &claim);
    if (stratum)
      amount_add(&stratum->claims, claim, 1);
  }
  for (uint32_t i = 0; i < ledger->capacity; i++) {
    struct cell *cell = &ledger->cells[i];
    const struct cell *stratum = debtor(ledger, cell, by_looks, &claim);
    if (!stratum)
      continue;
    cell->billed.wall_ns += stratum->owed.wall_ns * claim.wall_ns / stratum->claims.wall_ns;
    cell->billed.thread_ns += stratum->owed.thread_ns * claim.thread_ns / stratum->claims.thread_ns;
    cell->seen = (struct amount){0};
  }
  for (uint32_t i = 0; i < ledger->capacity; i++)
    if (ledger->cells[i].claims.wall_ns > 0)
      ledger->cells[i].owed = ledger->cells[i].claims = (struct amount){0};
  ledger->paid_ticks = ledger->ticks;
  ledger->is_toured = false;
}

void ledger_pay(struct ledger *ledger) {
  pay(ledger, true);
}

void ledger_pay_part(struct ledger *ledger) {
  if (!ledger->is_toured)
    ledger_pay(ledger);
}

// A payment visits every cell, so a large ledger pays less often.
void ledger_pay_sometimes(struct ledger *ledger) {
  uint64_t least_ticks = ledger->is_toured ? TOURED_PAYMENT_TICKS : PAYMENT_TICKS;
  if (ledger->ticks - ledger->paid_ticks >= least_ticks + (ledger->count / 16))
    ledger_pay(ledger);
}

void ledger_close(struct ledger *ledger, struct row *unsampled) {
  pay(ledger, true);
  pay(ledger, false);
  struct amount unseen = {0};
  for (uint32_t i = 0; i < ledger->capacity; i++) {
    struct cell *cell = &ledger->cells[i];
    if (cell->row)
      amount_add(cell->row->parent ? &cell->billed : &unseen, cell->owed, 1);
    cell->owed = (struct amount){0};
  }
  if (unseen.wall_ns > 0)
    ledger_bill(ledger, unsampled, unseen, 0);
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

static void add_cell(struct ledger *to, struct row *row, const struct cell *source, double scale) {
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

void ledger_add(struct ledger *to, const struct ledger *from, double scale) {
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

void ledger_add_looks(struct ledger *to, const struct ledger *from) {
  for (uint32_t i = 0; i < from->capacity; i++)
    if (from->cells[i].seen.wall_ns > 0)
      ledger_see(to, from->cells[i].row, from->cells[i].seen, 0);
  add_weights(&to->looks, from->looks, 1);
}

void ledger_clear(struct ledger *ledger) {
  pool_free(ledger->cells, ledger->capacity * sizeof *ledger->cells);
  *ledger = (struct ledger){.feeds_recent = ledger->feeds_recent, .skips_rows = ledger->skips_rows};
}

static struct row *row_to_keep(const struct ledger *totals, struct row *row, double least_ns) {
  struct row *kept = row;
  while (kept->parent && probe(totals, kept)->billed.wall_ns < least_ns)
    kept = kept->parent;
  return kept == row || kept->label == &label_other_calls ? kept
                                                          : row_child(kept, &label_other_calls);
}

static void fold_small_rows(struct ledger *ledger, const struct ledger *totals, double least_ns) {
  struct ledger kept = *ledger;
  kept.cells = NULL;
  kept.capacity = kept.count = 0;
  for (uint32_t i = 0; i < ledger->capacity; i++)
    if (ledger->cells[i].row)
      add_cell(&kept, row_to_keep(totals, ledger->cells[i].row, least_ns), &ledger->cells[i], 1);
  ledger_clear(ledger);
  *ledger = kept;
}

void ledger_trim(struct ledger *ledger, uint32_t most_rows) {
  if (ledger->count <= most_rows)
    return;
  ledger_pay(ledger);
  struct ledger totals = {0};
  for (uint32_t i = 0; i < ledger->capacity; i++) {
    const struct cell *cell = &ledger->cells[i];
    for (struct row *row = cell->row; row; row = row->parent)
      ledger_bill(&totals, row, (struct amount){cell->billed.wall_ns + cell->owed.wall_ns, 0}, 0);
  }
  for (uint32_t parts = 4 * most_rows; parts && totals.count && ledger->count > most_rows;
       parts /= 2)
    fold_small_rows(ledger, &totals, (ledger->wall_ns + 1) / parts);
  ledger_clear(&totals);
}

// Work is shared among rows by the looks, so where those are fewer or more uneven than its ticks,
// they set the error. Work that had no look is (unsampled) or its parallel row's, and adds none.
uint64_t ledger_effective_samples(const struct ledger *ledger) {
  if (ledger->squares <= 0)
    return 0;
  double scale = ledger->looks.sum_ns > 0 ? ledger->work.sum_ns / ledger->looks.sum_ns : 0;
  double excess = (ledger->looks.squares * scale * scale) - ledger->work.squares;
  double squares = ledger->squares + (excess > 0 ? excess : 0);
  return (uint64_t)((ledger->wall_ns * ledger->wall_ns / squares) + 0.5);
}
