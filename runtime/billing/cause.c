#include "billing/cause.h"

#include "billing/history.h"
#include "sampler/pool.h"

enum { MOST_THREADS_IN_CHAIN = 4, ROUNDS_BETWEEN_REPLAYS = 64 };

// The rounds of one wait that are yet to be explained, and what they billed.
struct open_wait {
  struct open_wait *next; // an earlier one of its thread
  uint64_t start_ns;
  uint64_t first, last;
  job_handle invocation; // whose times they are, or 0 for a thread's or the process's
  struct row_times *times;
  struct row *row;
  struct amount billed;
  struct amount per_ns;  // of a round's weight, at its last round
  bool has_found_thread; // of a join, which may begin before that thread has run
};

static bool has_waits; // in this round
static uint64_t replayed_round;

void cause_note_wait(const struct view *view, struct row_times *times, struct row *row,
                     const struct posting *posting) {
  struct thread *thread = view->sample->thread;
  struct open_wait *wait = thread->open_waits;
  if (!wait || wait->start_ns != view->sample->at.wait_ns || wait->row != row) {
    if (!(wait = pool_allocate(sizeof *wait)))
      return;
    job_handle invocation = view->job ? job_handle_of(view->job) : 0;
    *wait = (struct open_wait){thread->open_waits,       view->sample->at.wait_ns, census.number,
                               .invocation = invocation, .times = times,           .row = row};
    thread->open_waits = wait;
  }
  wait->last = census.number;
  wait->per_ns = amount_times(posting->amount, 1 / census.weight_ns);
  if (census.is_due)
    amount_add(&wait->billed, posting->amount, 1);
  has_waits = true;
}

// Many threads tend to wait for one.
static struct thread *find_thread(pid_t id, pthread_t self) {
  static size_t last;
  for (size_t i = 0; (id || self) && i < census.count; i++) {
    size_t at = (last + i) % census.count;
    struct thread *thread = census.samples[at].thread;
    if (thread && (id ? LOAD(thread->id) == id : LOAD(thread->self) == self)) {
      last = at;
      return thread;
    }
  }
  return NULL;
}

static struct cause cause_in(struct thread *thread) {
  return (struct cause){thread, thread ? LOAD(thread->id) : 0};
}

static void name_joined(struct past_state *state, const void *joined) {
  state->holder = *(const struct cause *)joined;
}

static void remember(const struct sample *sample) {
  const struct thread_samples *own = sample->thread->samples;
  struct past_state state = {.token = sample->at.place.token,
                             .context = sample->at.place.context,
                             .id = sample->at.id,
                             .is_condition = sample->at.is_condition,
                             .wait_ns = sample->at.wait_ns,
                             .holder = cause_in(find_thread(sample->at.holder, sample->at.joined)),
                             .cpu = sample->cpu,
                             .is_settled = sample->is_settled};
  struct open_wait *wait = sample->thread->open_waits;
  if (sample->at.joined && state.holder.thread && wait && !wait->has_found_thread) {
    wait->has_found_thread = true;
    history_amend(sample->thread, state.wait_ns, name_joined, &state.holder);
  }
  if (own && own->beside) {
    state.invocation = job_handle_of(own->beside);
    state.pipeline = own->beside->pipeline->label;
    state.beside_row = own->beside_row;
  }
  history_add_state(sample->thread, &state);
}

void cause_end_round(void) {
  bool is_needed = has_waits && history_add_round();
  for (size_t i = 0; is_needed && i < census.count; i++)
    if (census.samples[i].thread && census.samples[i].threads)
      remember(&census.samples[i]);
  has_waits = false;
}

// A thread queues a wait's result before it begins its next.
static bool may_get_result(const struct thread *thread, uint64_t start_ns) {
  bool is_latest = ACQUIRE(thread->wait.start_ns) == start_ns && LOAD(thread->token);
  return thread->wait_results.last_start_ns < start_ns && (is_latest || wait_has_results(thread));
}

// The threads that one waited for in a round, each for the next.
struct chain {
  const struct past_state *waiter, *causes[MOST_THREADS_IN_CHAIN];
  uint32_t length;
  bool may_grow; // its last thread's wait has not ended
};

static struct cause cause_at(const struct past_state *state, uint64_t at_ns) {
  bool is_signalled = state->waker.thread && at_ns > state->signal_ns;
  if (state->holder.thread && (is_signalled || !state->is_condition))
    return state->holder;
  return is_signalled ? (struct cause){0} : state->waker;
}

static struct chain follow(const struct thread *waiter, const struct past_round *round) {
  const struct thread *threads[MOST_THREADS_IN_CHAIN + 1] = {waiter};
  struct chain chain = {.waiter = history_state(waiter, round)};
  const struct past_state *state = chain.waiter;
  while (state && state->wait_ns && chain.length < MOST_THREADS_IN_CHAIN) {
    struct cause cause = cause_at(state, round->at_ns);
    chain.may_grow = !cause.thread && may_get_result(threads[chain.length], state->wait_ns);
    for (uint32_t i = 0; i <= chain.length; i++)
      if (threads[i] == cause.thread) // a deadlock, or a race in the reading
        return chain;
    state = cause.thread ? history_state(cause.thread, round) : NULL;
    if (!state || state->id != cause.id)
      return chain;
    chain.causes[chain.length++] = state;
    threads[chain.length] = cause.thread;
  }
  return chain;
}

static const struct node *team_of(const struct node *token) {
  while (token && token->label->kind != PROF_SITE_PARALLEL)
    token = node_parent(token);
  return token;
}

// A fellow member of a team is shown from their loop, and any other thread from its start. A task
// of another invocation, such as one ahead in a pool's queue, is shown under its pipeline's name.
static struct row *row_of_chain(const struct open_wait *wait, const struct chain *chain) {
  struct row *row = wait->row;
  const struct node *team = team_of(chain->waiter->token);
  for (uint32_t i = 0; i < chain->length; i++) {
    const struct past_state *cause = chain->causes[i];
    const struct node *own_team = team_of(cause->token);
    bool is_for_another = wait->invocation && cause->invocation != wait->invocation;
    row = row_of_thread(row, team && team == own_team ? team : cause->token->start, cause->token,
                        cause->context, is_for_another ? cause->pipeline : NULL);
    team = own_team;
  }
  return row;
}

// A round that stands for others that were thinned away tells no more than one of them.
static void move(struct row_times *times, struct row *from, struct row *to, struct posting posting,
                 uint32_t doublings) {
  double part = posting.is_due ? row_times_take(times, from, posting.amount, posting.ticks) : 1;
  posting.amount = amount_times(posting.amount, part);
  row_times_post(times, to, &posting);
  double tick_ns = posting.weight_ns / posting.ticks;
  if (posting.is_due)
    times->squares += posting.amount.wall_ns * (tick_ns - (tick_ns / (double)(1ULL << doublings)));
}

static void replay_round(const struct open_wait *wait, const struct past_round *round,
                         const struct chain *chain, struct amount per_ns) {
  const struct past_state *last = chain->causes[chain->length - 1];
  struct posting posting = {amount_times(per_ns, round->weight_ns),
                            .threads = 1,
                            .ticks = round->ticks,
                            .weight_ns = round->weight_ns,
                            .is_due = round->is_due,
                            .is_look = round->is_look,
                            .is_work = activity_of(last->token) == WORKING,
                            .cpu = last->cpu};
  struct row *row = row_of_chain(wait, chain);
  struct row_times *twin = row_times_twin(wait->times, round->at_ns);
  move(wait->times, wait->row, row, posting, round->doublings);
  if (twin)
    move(twin, wait->row, row, posting, round->doublings);
  if (last->beside_row && last->invocation == wait->invocation)
    row_times_take(wait->times, last->beside_row, (struct amount){0, round->weight_ns}, 1);
}

// Thinned rounds do not add up to exactly what was billed, so they share that out.
static struct amount billed_per_ns(const struct open_wait *wait, struct past_rounds rounds) {
  double due_ns = 0;
  for (const struct past_round *round = rounds.begin; round != rounds.end; round++)
    due_ns += round->is_due ? round->weight_ns : 0;
  return due_ns > 0 ? amount_times(wait->billed, 1 / due_ns) : wait->per_ns;
}

// Of a wait that goes on, only as far as no more can be learned.
static void replay(const struct thread *thread, struct open_wait *wait, bool is_over) {
  struct past_rounds rounds = history_rounds(wait->first, wait->last);
  struct amount per_ns = {0};
  for (const struct past_round *round = rounds.begin; round != rounds.end; round++) {
    struct chain chain = follow(thread, round);
    if (chain.may_grow && !is_over)
      return;
    if (round == rounds.begin)
      per_ns = billed_per_ns(wait, rounds);
    if (chain.length && chain.waiter->wait_ns == wait->start_ns)
      replay_round(wait, round, &chain, per_ns);
    if (round->is_due)
      amount_add(&wait->billed, per_ns, -round->weight_ns);
    wait->first = round->number + 1;
  }
}

static struct thread *thread_with_id(pid_t id) {
  struct thread *thread = id ? thread_list() : NULL;
  while (thread && LOAD(thread->id) != id)
    thread = thread->next;
  return thread;
}

// A sampler that comes late to a lock finds it free, so then the first holder is taken to have
// held it throughout.
static void name_causes(struct past_state *state, const void *facts) {
  const struct wait_result *result = facts;
  if (state->is_settled && result->first_holder)
    state->holder = cause_in(thread_with_id(result->first_holder));
  state->waker = (struct cause){result->waker, result->waker_id};
  state->signal_ns = result->signal_ns;
}

static void take_results(struct thread *thread, uint64_t now_ns) {
  for (struct wait_result result; wait_take_result(thread, now_ns, &result);)
    history_amend(thread, result.start_ns, name_causes, &result);
}

// Returns the oldest round that is still needed.
static uint64_t replay_waits(struct thread *thread, bool is_thorough) {
  uint64_t oldest = UINT64_MAX;
  for (struct open_wait **link = &thread->open_waits, *wait; (wait = *link);) {
    bool is_gone = wait->invocation && !job_find(wait->invocation);
    bool is_over = is_gone || !may_get_result(thread, wait->start_ns);
    if (!is_gone && (is_over || is_thorough))
      replay(thread, wait, is_over);
    if (is_over) {
      *link = wait->next;
      pool_free(wait, sizeof *wait);
    } else {
      oldest = wait->first < oldest ? wait->first : oldest;
      link = &wait->next;
    }
  }
  return oldest;
}

// A waker's own waits have ended before the one that it ends, so all results are taken first.
void cause_explain(uint64_t now_ns, bool is_thorough) {
  is_thorough |= history_is_full() || census.number - replayed_round >= ROUNDS_BETWEEN_REPLAYS;
  for (struct thread *thread = thread_list(); thread; thread = thread->next)
    take_results(thread, now_ns);
  uint64_t oldest = UINT64_MAX;
  for (struct thread *thread = thread_list(); thread; thread = thread->next) {
    uint64_t its_oldest = replay_waits(thread, is_thorough);
    oldest = its_oldest < oldest ? its_oldest : oldest;
  }
  if (is_thorough)
    replayed_round = census.number;
  if (history_is_full())
    history_make_room(oldest);
}

void cause_reset(void) {
  for (struct thread *thread = thread_list(); thread; thread = thread->next) {
    for (struct open_wait *wait; (wait = thread->open_waits);) {
      thread->open_waits = wait->next;
      pool_free(wait, sizeof *wait);
    }
  }
}
