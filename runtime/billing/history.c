#include "billing/history.h"

#include "sampler/pool.h"

enum { FEWEST_ROUNDS = 256, MOST_ROUNDS = 1 << 13, MOST_RUNS = 1 << 17 };

// A round's weight grows up to its age over this, or over a half, a quarter... of this if need be.
enum { FINEST_DETAIL = 1024 };

struct run {
  uint64_t first, last; // rounds
  uint64_t at_ns;       // of the first
  struct past_state state;
};

struct thread_history {
  struct run *runs;
  size_t count, capacity;
};

static struct {
  struct past_round *rounds;
  size_t count, capacity;
  size_t limit;
  size_t run_count; // of all threads
  uint64_t previous, tosses;
} history = {.limit = FEWEST_ROUNDS};

bool history_add_round(void) {
  if (!POOL_RESERVE(history.rounds, history.capacity, history.count))
    return false;
  history.previous = history.count ? history.rounds[history.count - 1].number : 0;
  history.rounds[history.count++] =
      (struct past_round){census.number, census.at_ns,  census.weight_ns, census.ticks, 0,
                          census.is_due, census.is_look};
  return true;
}

static bool are_same(const struct past_state *a, const struct past_state *b) {
  return a->token == b->token && a->context == b->context && a->wait_ns == b->wait_ns &&
         a->id == b->id && a->holder.id == b->holder.id && a->waker.id == b->waker.id &&
         a->is_condition == b->is_condition && a->invocation == b->invocation &&
         a->beside_row == b->beside_row && a->cpu.weight == b->cpu.weight &&
         a->cpu.running == b->cpu.running && a->is_settled == b->is_settled;
}

void history_add_state(struct thread *thread, const struct past_state *state) {
  if (!thread->history && !(thread->history = pool_allocate(sizeof *thread->history)))
    return;
  struct thread_history *own = thread->history;
  struct run *last = own->count ? &own->runs[own->count - 1] : NULL;
  if (own->count && last->last >= history.previous && are_same(&last->state, state)) {
    last->last = census.number;
  } else if (POOL_RESERVE(own->runs, own->capacity, own->count)) {
    own->runs[own->count++] = (struct run){census.number, census.number, census.at_ns, *state};
    history.run_count++;
  }
}

void history_amend(struct thread *thread, uint64_t wait_ns,
                   void (*amend)(struct past_state *state, const void *facts), const void *facts) {
  for (size_t i = thread->history ? thread->history->count : 0; i-- > 0;) {
    struct run *run = &thread->history->runs[i];
    if (run->state.wait_ns == wait_ns)
      amend(&run->state, facts);
    else if (run->at_ns < wait_ns)
      return;
  }
}

static const struct past_round *first_round_from(uint64_t number) {
  size_t low = 0;
  for (size_t high = history.count; low < high;) {
    size_t middle = (low + high) / 2;
    if (history.rounds[middle].number < number)
      low = middle + 1;
    else
      high = middle;
  }
  return history.count ? &history.rounds[low] : NULL;
}

struct past_rounds history_rounds(uint64_t first, uint64_t last) {
  return (struct past_rounds){first_round_from(first), first_round_from(last + 1)};
}

const struct past_state *history_state(const struct thread *thread,
                                       const struct past_round *round) {
  const struct thread_history *own = thread->history;
  for (size_t low = 0, high = own ? own->count : 0; low < high;) {
    size_t middle = (low + high) / 2;
    if (own->runs[middle].last < round->number)
      low = middle + 1;
    else if (own->runs[middle].first > round->number)
      high = middle;
    else
      return &own->runs[middle].state;
  }
  return NULL;
}

bool history_is_full(void) {
  return history.count >= history.limit || history.run_count >= MOST_RUNS;
}

// False if the round is dropped. With no detail, it is left as it is.
static bool thin(struct past_round *round, uint64_t now_ns, uint32_t detail) {
  double age_ns = now_ns > round->at_ns ? (double)(now_ns - round->at_ns) : 0;
  while (detail && 2 * round->weight_ns * detail <= age_ns) {
    if (timeline_hash(~++history.tosses >> 1) % 2)
      return false;
    round->weight_ns *= 2;
    round->doublings++;
  }
  return true;
}

static void drop_unseen_runs(struct thread_history *own) {
  size_t kept = 0;
  for (size_t i = 0; i < own->count; i++) {
    struct past_rounds rounds = history_rounds(own->runs[i].first, own->runs[i].last);
    if (rounds.begin != rounds.end)
      own->runs[kept++] = own->runs[i];
  }
  history.run_count -= own->count - kept;
  own->count = kept;
  if (kept)
    return;
  pool_free(own->runs, own->capacity * sizeof *own->runs);
  *own = (struct thread_history){0};
}

static void compact(uint64_t oldest, uint32_t detail) {
  size_t kept = 0;
  for (size_t i = 0; i < history.count; i++)
    if (history.rounds[i].number >= oldest && thin(&history.rounds[i], census.at_ns, detail))
      history.rounds[kept++] = history.rounds[i];
  history.count = kept;
  for (const struct thread *thread = thread_list(); thread; thread = thread->next)
    if (thread->history)
      drop_unseen_runs(thread->history);
}

// A quarter is left free, so that the work of this is spread over many rounds.
void history_make_room(uint64_t oldest) {
  compact(oldest, 0);
  for (uint32_t detail = FINEST_DETAIL; detail && (4 * history.count > 3 * (size_t)MOST_ROUNDS ||
                                                   4 * history.run_count > 3 * (size_t)MOST_RUNS);
       detail /= 2)
    compact(oldest, detail);
  history.limit = 2 * history.count < FEWEST_ROUNDS ? FEWEST_ROUNDS : 2 * history.count;
  history.limit = history.limit < MOST_ROUNDS ? history.limit : MOST_ROUNDS;
}
