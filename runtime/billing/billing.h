// Turns the threads' places into billed time. Call with the collector's lock held.
//
// Every live invocation gets the whole of a tick, split evenly among those of its threads that
// count. While any works, those are the working ones and all members of running teams. When none
// works, they are the ones in blocking calls or, failing that, those in joins and idle waits.
// A thread counts for its own invocation and, as one row, for each that encloses it.
#ifndef PROF_BILLING_H
#define PROF_BILLING_H

#include "billing/ledger.h"

struct billing_totals {
  double due_looks;
  uint64_t looks;
  uint32_t threads; // in the last tick
};

// Bills the ticks that are due, and folds the invocations that have ended. Only the sampler may
// look: any other caller's timing depends on what the program is doing. Returns the time.
uint64_t billing_catch_up(bool may_look);

// While looks are apart from the ticks, the sampler catches up without one, and takes them here.
// `due_ns` is the time of the next, or 0 if they go with the ticks.
void billing_set_apart(uint64_t due_ns);
void billing_look_apart(uint64_t now_ns, uint64_t weight_ns);

struct ledger *billing_process_ledger(void);
struct billing_totals billing_totals(void);

// Forgets everything sampled so far, and begins a new epoch.
void billing_reset(void);

#endif
