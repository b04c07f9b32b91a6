// Sampled time by row, for one invocation or for many. Call with the collector's lock held.
//
// Two things are sampled, because one observer cannot get both right. Whether a thread works, and
// for which invocation and team, is known for the instant that a tick was due, since threads settle
// that by their own clocks. But a thread that settles a tick has already left the function that it
// was in. Which row it works in is known only when the sampler looks, a little later, and when that
// is may depend on whether the thread blocks, but not on its row.
//
// So a due tick bills a wait to its row, and work only to its stratum: the enclosing parallel or
// thread row or the root, which then owes it. Looks say how a stratum's work is spread, and every
// few dozen ticks its debt is paid out in those proportions. When the sampler is on time, the two
// coincide.
#ifndef PROF_ROW_TIMES_H
#define PROF_ROW_TIMES_H

#include <stdbool.h>

#include "billing/row.h"
#include "sampler/census.h"

// Wall time, split among threads, and the thread time behind it.
struct amount {
  double wall_ns, thread_ns;
};

static inline struct amount amount_times(struct amount amount, double scale) {
  return (struct amount){amount.wall_ns * scale, amount.thread_ns * scale};
}

static inline void amount_add(struct amount *to, struct amount amount, double scale) {
  to->wall_ns += amount.wall_ns * scale;
  to->thread_ns += amount.thread_ns * scale;
}

// Of the weights of some checks against the CPU clock; see cpu_check.h.
struct cpu_share {
  double checked, running, squares;
};

struct cell {
  struct row *row; // null in an empty cell
  uint64_t samples;
  struct amount billed;
  struct amount seen; // by looks, since the last payment
  struct amount owed; // as a stratum
  struct amount claims;
  struct cpu_share cpu;
  bool is_work;
};

// Of the weights of some samples.
struct weights {
  double sum_ns, squares;
};

struct row_times {
  struct cell *cells;
  uint32_t capacity, count;
  double wall_ns;       // of all its ticks
  double squares;       // of the ticks' weights
  struct weights work;  // the ticks, by the debts that they left
  struct weights looks; // the looks, by the work that they saw
  struct cpu_share cpu; // of its own threads, and not those that explain their waits
  uint64_t ticks;       // late ticks that were billed together count as one
  uint64_t paid_ticks;  // `ticks` at the last payment
  bool is_toured;       // since then, some look has seen only part of a team
  int64_t spare_looks;  // how many more looks than ticks it had
  // Clearing keeps these two.
  bool feeds_recent; // it is a table's, and lasts as long as the process
  bool skips_rows;   // row_times_add gives it only the totals, which is quick
};

// While it is kept, this also gets all that enters any table for good, until someone clears it. Its
// cells are negative where time that entered earlier has moved to other rows.
extern struct row_times recent_times;
extern bool recent_times_are_kept;

// What one thread, or several that are doing alike, add to a row in a round.
struct posting {
  struct amount amount;
  uint32_t threads, ticks;
  double weight_ns; // of the whole round
  bool is_due, is_look;
  bool is_work; // its row is known only to a look
  struct cpu_check cpu;
};

// Without memory these drop the sample; rescaling keeps the total true.
void row_times_post(struct row_times *times, struct row *row, const struct posting *posting);
void row_times_bill(struct row_times *times, struct row *row, struct amount amount,
                    uint64_t samples);

// Takes back time that was billed to a row, as far as it has any. Returns the part that it had.
double row_times_take(struct row_times *times, struct row *row, struct amount amount,
                      uint64_t samples);

static inline void cpu_share_count(struct cpu_share *share, struct cpu_check check) {
  share->checked += check.weight;
  share->running += check.weight * check.running;
  share->squares += (double)check.weight * check.weight;
}

// Counts ticks of one weight, whose amounts were billed or owed.
void row_times_count_ticks(struct row_times *times, double weight_ns, uint64_t ticks);

// Pays each debt for which there has been a look.
void row_times_pay(struct row_times *times);

// The same, for times that will be added to others. A few looks on tour would give one thread
// the work of all, so then it leaves the debts to the sum.
void row_times_pay_part(struct row_times *times);

// The same, once enough ticks have passed.
void row_times_pay_sometimes(struct row_times *times);

// Pays every debt: by looks, then like the stratum's other work. The rest of any other stratum's
// debt is its own, and the rest of the root's goes to `unsampled`.
void row_times_close(struct row_times *times, struct row *unsampled);

void row_times_add(struct row_times *to, const struct row_times *from, double scale);
void row_times_add_looks(struct row_times *to,
                         const struct row_times *from); // and none of its time
void row_times_clear(struct row_times *times);

// Leaves at most that many rows. Those of the least total time go to (other calls) under their
// callers, so the totals of the rest stay true.
void row_times_trim(struct row_times *times, uint32_t most_rows);

// How many samples of equal weight would tell as much (Kish's effective sample size).
uint64_t row_times_effective_samples(const struct row_times *times);

#endif
