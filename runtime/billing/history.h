// What every thread was doing in recent rounds. Who ends a wait is often known only when it ends,
// and the wait is then explained from here. Call with the collector's lock held.
//
// A thread's states are stored as runs of rounds. To bound the memory, old rounds are thinned: a
// coin drops each or doubles its weight, until its weight is a fixed small part of its age. That is
// unbiased, and leaves a wait of any length about as many rounds, which are the same instants for
// all threads.
#ifndef PROF_HISTORY_H
#define PROF_HISTORY_H

#include "billing/row.h"
#include "sampler/census.h"

struct past_round {
  uint64_t number, at_ns;
  double weight_ns;
  uint32_t ticks;
  uint8_t doublings;
  bool is_due, is_look;
};

// A thread, whose record may have served others before and since.
struct cause {
  struct thread *thread; // null if there is none
  pid_t id;
};

struct past_state {
  struct node *token;
  const struct context *context;
  pid_t id;
  bool is_condition;   // its holder is to blame only after the signal
  uint64_t wait_ns;    // the start of its wait for another thread, or 0
  struct cause holder; // of its lock; or the thread that it joins
  struct cause waker;
  uint64_t signal_ns;
  job_handle invocation;        // beside whose owner it worked
  const struct label *pipeline; // of that invocation
  struct row *beside_row;       // where that work was billed, if it was
  struct cpu_check cpu;
  bool is_settled;
};

// Adds the census as a round, and then the state of each of its threads. False without memory.
bool history_add_round(void);
void history_add_state(struct thread *thread, const struct past_state *state);

// Visits the states of a thread's latest rounds in one wait, to fill in their causes.
void history_amend(struct thread *thread, uint64_t wait_ns,
                   void (*amend)(struct past_state *state, const void *facts), const void *facts);

// The rounds that are left of those numbered from `first` to `last`.
struct past_rounds {
  const struct past_round *begin, *end;
};
struct past_rounds history_rounds(uint64_t first, uint64_t last);

// Null if the thread was not there.
const struct past_state *history_state(const struct thread *thread, const struct past_round *round);

// Once it is full, the caller says which round is the oldest that it still needs.
bool history_is_full(void);
void history_make_room(uint64_t oldest);

#endif
