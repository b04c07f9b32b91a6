#include "books.h"

#include "pool.h"
#include "timeline.h"

enum { LONG_RUN_INTERVALS = 10 };

struct books {
  struct ledger long_runs;
  uint64_t long_wall_ns[HISTOGRAM_OCTAVES];
  struct ledger *pools[HISTOGRAM_OCTAVES];
};

// No tick visits an invocation that has no thread, so those ticks are found by subtraction.
static void bill_suspension(const struct job *job, struct ledger *samples, uint64_t interval_ns) {
  uint64_t ticks =
      timeline_ticks_by(interval_ns, job->end_ns) - timeline_ticks_by(interval_ns, job->start_ns);
  uint64_t visited = ticks ? (uint64_t)((samples->wall_ns / (double)interval_ns) + 0.5) : 0;
  struct row *root = row_root(job->pipeline->label);
  if (ticks <= visited || !root)
    return;
  ticks -= visited;
  ledger_bill(samples, row_child(root, &label_suspended),
              (struct amount){(double)(ticks * interval_ns), 0}, ticks);
  ledger_count_ticks(samples, (double)interval_ns, ticks);
}

void books_fold(const struct job *job, struct ledger *samples) {
  struct pipeline *pipeline = job->pipeline;
  if (job->epoch != timeline.epoch || (LOAD(job->state) & JOB_QUERY))
    return;
  if (!pipeline->books && !(pipeline->books = pool_allocate(sizeof *pipeline->books)))
    return;
  struct books *books = pipeline->books;
  if (LOAD(job->state) & JOB_DETACHED)
    bill_suspension(job, samples, timeline.interval_ns);
  uint64_t duration_ns = job->end_ns - job->start_ns;
  uint32_t octave = histogram_bucket(duration_ns) / HISTOGRAM_STEPS;
  if (duration_ns >= LONG_RUN_INTERVALS * timeline.interval_ns && samples->wall_ns > 0) {
    ledger_pay(samples);
    ledger_add(&books->long_runs, samples, (double)duration_ns / samples->wall_ns);
    books->long_wall_ns[octave] += duration_ns;
  } else if (books->pools[octave] || (books->pools[octave] = pool_allocate(sizeof *samples))) {
    ledger_add(books->pools[octave], samples, 1);
    ledger_pay_sometimes(books->pools[octave]);
  }
}

void books_total(const struct pipeline *pipeline, const uint64_t wall_ns[HISTOGRAM_OCTAVES],
                 struct ledger *total) {
  const struct books *books = pipeline->books;
  if (!books)
    return;
  ledger_add(total, &books->long_runs, 1);
  for (int octave = 0; octave < HISTOGRAM_OCTAVES; octave++) {
    struct ledger *pool = books->pools[octave];
    if (!pool || pool->wall_ns <= 0 || wall_ns[octave] <= books->long_wall_ns[octave])
      continue;
    ledger_pay(pool);
    ledger_add(total, pool,
               (double)(wall_ns[octave] - books->long_wall_ns[octave]) / pool->wall_ns);
  }
}

void books_reset(void) {
  for (struct pipeline *pipeline = pipeline_list(); pipeline; pipeline = pipeline->next) {
    struct books *books = pipeline->books;
    if (!books)
      continue;
    ledger_clear(&books->long_runs);
    for (int octave = 0; octave < HISTOGRAM_OCTAVES; octave++) {
      if (books->pools[octave])
        ledger_clear(books->pools[octave]);
      pool_free(books->pools[octave], sizeof(struct ledger));
    }
    pool_free(books, sizeof *books);
    pipeline->books = NULL;
  }
}
